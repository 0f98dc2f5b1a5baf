/** Asks what a new token may do, and for how long. */

import { useState } from "preact/hooks";
import type { Permissions, Schemas } from "../api/types";
import { PERMISSION_MODES } from "../chat/permissions";
import { workspaces } from "../session";
import { FormDialog } from "../settings/dialogs";
import { SelectField, TextField } from "../ui/Field";
import { SCOPES, type Scope } from "./scopes";
import "./tokens.css";

const DAY = 24 * 60 * 60 * 1000;
const LIFETIMES = { 7: "In 7 days", 30: "In 30 days", 90: "In 90 days", 365: "In a year" };

type Props = {
  service?: boolean;
  make: (terms: Schemas["TokenRequest"]) => Promise<void>;
  onClose: () => void;
};

export function NewTokenDialog({ service, make, onClose }: Props) {
  const [name, setName] = useState("");
  const [scopes, setScopes] = useState<Scope[]>(["write", "openai"]);
  const [days, setDays] = useState("90");
  const [workspace, setWorkspace] = useState(workspaces.value[0]?.id ?? "");
  const [permissions, setPermissions] = useState("read_only");
  const has = (some: Scope[]) => some.some((each) => scopes.includes(each));
  const flip = (scope: Scope) =>
    setScopes(has([scope]) ? scopes.filter((each) => each !== scope) : [...scopes, scope]);

  const submit = () =>
    make({
      name,
      scopes: SCOPES.filter((each) => has([each.value]) && !has(each.partOf)).map((s) => s.value),
      expires_at: days ? new Date(Date.now() + Number(days) * DAY).toISOString() : null,
      workspace: workspace || null,
      permissions: permissions as Permissions,
    });

  return (
    <FormDialog title="New token" verb="Make token" submit={submit} onClose={onClose}>
      <TextField
        label="Name"
        hint={
          service
            ? "Shown on its messages. Tokens of one name share their conversations."
            : "Say what will use it."
        }
        required
        maxLength={100}
        value={name}
        onValue={setName}
      />
      <fieldset class="tick-list token-scopes">
        <legend>Scopes</legend>
        {SCOPES.filter(({ value }) => !service || value !== "all").map((scope) => (
          <label key={scope.value}>
            <input
              type="checkbox"
              checked={has([scope.value, ...scope.partOf])}
              disabled={has(scope.partOf)}
              onChange={() => flip(scope.value)}
            />
            <span>
              {scope.label} <small class="muted">{scope.hint}</small>
            </span>
          </label>
        ))}
      </fieldset>
      {has(["openai", "all"]) && !service && workspaces.value.length > 1 && (
        <SelectField label="Workspace for OpenAI calls" value={workspace} onValue={setWorkspace}>
          {workspaces.value.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      )}
      {has(["openai", "all"]) && (
        <SelectField
          label="Permission mode for OpenAI calls"
          value={permissions}
          onValue={setPermissions}
        >
          {PERMISSION_MODES.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
      )}
      <SelectField label="Expires" value={days} onValue={setDays}>
        {Object.entries(LIFETIMES).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
        <option value="">Never</option>
      </SelectField>
    </FormDialog>
  );
}
