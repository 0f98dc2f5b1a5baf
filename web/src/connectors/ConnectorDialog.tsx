/** Adds a connector, or edits one. A saved secret is never shown: it is kept or replaced. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import { workspace } from "../conversation/open";
import { projectsIn } from "../projects/projects";
import { FormDialog } from "../settings/dialogs";
import { CopyButton } from "../ui/CopyButton";
import { LongTextField, SelectField, TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { AUTH, type Connector } from "./types";

type Props = { path: string; connector?: Connector; onSaved: () => void; onClose: () => void };

function formOf(connector?: Connector) {
  const saved = connector?.settings;
  return {
    name: connector?.name ?? "",
    description: connector?.description ?? "",
    kind: saved?.command ? "local" : "remote",
    url: saved?.url ?? "",
    auth: connector?.auth ?? "none",
    key: "",
    header: saved?.header ?? "",
    client_id: saved?.client_id ?? "",
    client_secret: "",
    scopes: saved?.scopes ?? "",
    command: saved?.command ?? "",
    project: saved?.project ?? "",
  };
}

type Form = ReturnType<typeof formOf>;

function bodyOf({ kind, key, client_secret, project, ...rest }: Form, before: Form) {
  if (kind === "remote") {
    return {
      ...rest,
      command: "",
      key: key || undefined,
      client_secret: client_secret || undefined,
    };
  }
  // Another admin's personal project can be kept, though not chosen.
  const place = project === before.project ? undefined : project || null;
  return { ...rest, url: "", auth: "none", project: place };
}

export function ConnectorDialog({ path, connector, onSaved, onClose }: Props) {
  const [before] = useState(formOf(connector));
  const [form, setForm] = useState(before);
  const bind = (name: keyof Form) => ({
    value: form[name],
    onValue: (value: string) => setForm((last) => ({ ...last, [name]: value })),
  });
  const plain = { spellcheck: false, autocapitalize: "off" } as const;
  const saved = connector?.settings;
  const moved = (["kind", "url", "auth", "client_id"] as const).some((f) => form[f] !== before[f]);
  const secret = (has?: boolean) =>
    ({
      type: "password",
      autocomplete: "new-password",
      placeholder: has && !moved ? "Leave empty to keep the saved one" : "",
    }) as const;
  const remote = form.kind === "remote";
  const submit = () => (connector ? api.patch : api.post)(path, bodyOf(form, before)).then(onSaved);

  return (
    <FormDialog
      title={connector ? `Edit ${connector.name}` : "Add a connector"}
      verb={connector ? "Save" : "Add"}
      submit={submit}
      onClose={onClose}
    >
      <TextField label="Name" required maxLength={40} {...bind("name")} />
      <TextField
        label="What it is for"
        maxLength={200}
        placeholder="Optional. It helps the agent choose."
        {...bind("description")}
      />
      <SelectField label="Kind" {...bind("kind")}>
        <option value="remote">A remote server</option>
        <option value="local">A command in the sandbox</option>
      </SelectField>
      {remote ? (
        <>
          <TextField
            label="Address"
            required
            type="url"
            placeholder="https://example.com/mcp"
            {...plain}
            {...bind("url")}
          />
          <SelectField label="Credential" {...bind("auth")}>
            {Object.entries(AUTH).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </SelectField>
        </>
      ) : (
        <>
          <LongTextField
            label="Command"
            required
            rows={2}
            placeholder="npx -y @modelcontextprotocol/server-filesystem /workspace"
            hint="It reaches only the hosts allowed under Network, and gets its project's secret variables."
            {...plain}
            {...bind("command")}
          />
          <SelectField
            label="List its tools in"
            hint="Choose a project if the command needs its files or variables to start."
            {...bind("project")}
          >
            <option value="">An empty sandbox</option>
            {projectsIn(workspace.value?.id).map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </SelectField>
        </>
      )}
      {remote && form.auth === "shared_key" && (
        <TextField
          label="Key"
          required={!saved?.has_key || moved}
          {...secret(saved?.has_key)}
          {...bind("key")}
        />
      )}
      {remote && form.auth.endsWith("_key") && (
        <TextField
          label="Header"
          placeholder="Authorization: Bearer"
          hint="Name another, such as X-API-Key, if the server wants the key there."
          {...plain}
          {...bind("header")}
        />
      )}
      {remote && form.auth === "oauth" && (
        <details class="connector-client" open={!!(before.client_id || before.scopes)}>
          <summary>Client ID and scopes, if the service needs them</summary>
          <div class="settings-form">
            <Redirect address={saved?.redirect_uri} />
            <TextField label="Client ID" {...plain} {...bind("client_id")} />
            <TextField
              label="Client secret"
              {...secret(saved?.has_client_secret)}
              {...bind("client_secret")}
            />
            <TextField label="Scopes" hint="Separated by spaces." {...plain} {...bind("scopes")} />
          </div>
        </details>
      )}
      {moved && before.auth !== "none" && (
        <Notice tone="warning">Saving this deletes every credential given for it so far.</Notice>
      )}
    </FormDialog>
  );
}

function Redirect({ address }: { address?: string }) {
  if (!address) {
    return <p class="field-hint">Once it is added, Edit shows the redirect address to register.</p>;
  }
  return (
    <div class="field">
      <p class="field-hint">Register CubePlex at the service with this redirect address.</p>
      <div class="settings-secret">
        <code>{address}</code>
        <CopyButton text={address} label="Copy the redirect address" />
      </div>
    </div>
  );
}
