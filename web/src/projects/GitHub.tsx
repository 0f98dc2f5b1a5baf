/** A project's connection to GitHub. Saved secrets are never shown: an empty field keeps one. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, Schemas } from "../api/types";
import { ask } from "../tidying/Confirm";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { LongTextField, SelectField, TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { recheckProjects } from "./projects";

const NEEDS = "must read and write Contents and Pull requests.";

type Connection = Schemas["GitHubConnection"];
export type Settings = Partial<Schemas["NewRepositoryRequest"]>;
type Props = { settings: Settings; onSettings: (settings?: Settings) => void };

/** Leaves out what is empty, so that the server keeps what it has. */
export function given(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value));
}

export function NewRepository({ settings, onSettings }: Props) {
  return (
    <>
      <TextField
        label="Repository"
        type="url"
        required
        placeholder="https://github.com/owner/name"
        hint="On GitHub or GitHub Enterprise. Each task gets its own branch and pull request."
        value={settings.address ?? ""}
        onValue={(address) => onSettings({ ...settings, address })}
      />
      <Fields settings={settings} onSettings={onSettings} />
    </>
  );
}

export function useConnection({ id, git_url }: Project) {
  const [connection, setConnection] = useState<Connection>();
  const attempt = useAttempt();
  const path = `projects/${id}/repository/`;
  const load = async () => setConnection(await api.get<Connection>(path));
  useEffect(() => {
    if (git_url) void attempt.run(load);
  }, [id]);
  const disconnect = () => api.delete(path).then(load).then(recheckProjects);
  return { ...attempt, connection, disconnect };
}

type ExistingProps = Partial<Props> & Pick<Props, "onSettings"> & ReturnType<typeof useConnection>;

export function ExistingRepository({ settings = {}, onSettings, ...state }: ExistingProps) {
  const { connection, error } = state;
  const saved = connection?.repository ?? undefined;
  const disconnect = (event: Event) => {
    (event.currentTarget as HTMLElement).closest("details")?.querySelector("summary")?.focus();
    ask({
      title: "Disconnect from GitHub?",
      text: "The credentials are forgotten, and tasks stop following their pull requests. Nothing changes on GitHub.",
      verb: "Disconnect",
      act: () => state.disconnect().then(() => onSettings(undefined)),
    });
  };
  return (
    <details class="project-github">
      <summary>GitHub{connection && (saved ? ": connected" : ": not connected")}</summary>
      {error && <Notice tone="error">{error}</Notice>}
      {connection && (
        <div key={!saved}>
          {!saved && (
            <p class="field-hint">
              If the repository is on GitHub, connect it to give each task its own branch and pull
              request.
            </p>
          )}
          <Fields saved={saved} settings={settings} onSettings={onSettings} />
          <TextField
            label="Webhook secret"
            type="password"
            autocomplete="new-password"
            placeholder={saved?.has_webhook_secret ? "Saved" : "Optional"}
            hint={
              saved?.heard_at
                ? `The last webhook came on ${new Date(saved.heard_at).toLocaleString()}.`
                : "Until a webhook comes, GitHub is asked for news every minute."
            }
            value={settings.webhook_secret ?? ""}
            onValue={(webhook_secret) => onSettings({ ...settings, webhook_secret })}
          />
          <p class="field-hint project-source">
            Send pull request events to <code>{connection.webhook_url}</code>
            <CopyButton text={connection.webhook_url} label="Copy the webhook's address" />
          </p>
          {saved && (
            <Button small onClick={disconnect}>
              Disconnect
            </Button>
          )}
        </div>
      )}
    </details>
  );
}

function Fields({ saved, settings, onSettings }: Props & { saved?: Schemas["Repository"] }) {
  const [asApp, setAsApp] = useState(!!saved?.app_id);
  const placeholder = saved && !!saved.app_id === asApp ? "Saved" : undefined;
  const field = (name: keyof Settings, initial = "") => ({
    value: settings[name] ?? initial,
    onValue: (value: string) => onSettings({ ...settings, [name]: value }),
  });
  const pick = (way: string) => {
    const { token: _, app_id: __, private_key: ___, ...others } = settings;
    setAsApp(way === "app");
    onSettings(others);
  };
  return (
    <>
      <SelectField label="Connect with" value={asApp ? "app" : "token"} onValue={pick}>
        <option value="token">An access token</option>
        <option value="app">A GitHub App</option>
      </SelectField>
      {asApp ? (
        <>
          <TextField label="App ID" {...field("app_id", saved?.app_id)} />
          <LongTextField
            label="Private key"
            class="input code"
            spellcheck={false}
            placeholder={placeholder ?? "The whole .pem file"}
            hint={`The App ${NEEDS} The agent never sees the key.`}
            {...field("private_key")}
          />
        </>
      ) : (
        <TextField
          label="GitHub token"
          type="password"
          autocomplete="new-password"
          placeholder={placeholder}
          hint={`It ${NEEDS} The agent never sees it.`}
          {...field("token")}
        />
      )}
      <TextField
        label="Base branch"
        placeholder={saved?.base_branch ?? "The default branch"}
        {...field("base_branch", saved?.base_branch)}
      />
    </>
  );
}
