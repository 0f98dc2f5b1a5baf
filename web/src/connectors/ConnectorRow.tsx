/** One connector: its status, its last error, its tools, and what this person can do with it. */

import { Ellipsis, KeyRound, Pencil, RefreshCw, Trash2, Unplug } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../settings/dialogs";
import { ago, inFull } from "../time";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge, Notice, type Tone } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { ConnectorDialog } from "./ConnectorDialog";
import { Tools } from "./Tools";
import { AUTH, type Connector } from "./types";

const STATUSES: Record<Connector["status"], { label: string; tone?: Tone }> = {
  checking: { label: "Checking…" },
  ready: { label: "Ready", tone: "success" },
  failing: { label: "Failing", tone: "error" },
  unconnected: { label: "Not connected", tone: "warning" },
  off: { label: "Off" },
};

type Props = { connector: Connector; listPath: string; onChange: () => void };

export function ConnectorRow({ connector, listPath, onChange }: Props) {
  const { name, host, auth, status, settings } = connector;
  const path = `${listPath}${connector.id}/`;
  const [dialog, setDialog] = useState<"edit" | "key" | "remove" | null>(null);
  const [flipped, setFlipped] = useState<Connector | null>(null);
  const { busy, error, run } = useAttempt();
  const close = () => setDialog(null);
  const act = (work: () => Promise<unknown>) => run(() => work().then(onChange));
  const signIn = async () => {
    location.assign((await api.post<Schemas["SignIn"]>(`${path}sign-in/`)).url);
  };
  const connect = () => (auth === "oauth" ? run(signIn) : setDialog("key"));
  // The button goes away once connected, so the row takes the focus.
  const connectFromRow = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    currentTarget.closest("li")?.focus({ preventScroll: true });
    void connect();
  };
  // The switch moves at once, until the list is loaded again.
  const enabled = connector.enabled !== (flipped === connector && !error);
  const flip = () => {
    setFlipped(flipped === connector && !error ? null : connector);
    void act(() => api.patch(path, { enabled: !enabled }));
  };

  const live = status !== "unconnected" && status !== "off";
  const own = live && (auth === "oauth" || auth === "personal_key");
  const checks = live && !!(host || settings);
  const more = { icon: Ellipsis, class: "icon", "aria-label": `Actions for ${name}` };
  return (
    <li tabIndex={-1}>
      <div class="connector-head">
        <span class="settings-text">
          <strong>
            {name}
            <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
          </strong>
          <small>{host ? `${host} · ${AUTH[auth]}` : "Runs in the conversation's sandbox"}</small>
          {connector.description && <small>{connector.description}</small>}
        </span>
        {status === "unconnected" && (
          <Button small busy={busy} aria-label={`Connect ${name}`} onClick={connectFromRow}>
            Connect
          </Button>
        )}
        {settings && (
          <button
            type="button"
            role="switch"
            class="switch"
            aria-label={`Use ${name}`}
            aria-checked={enabled}
            onClick={flip}
          />
        )}
        {(settings || checks) && (
          <Menu label={name} placement="bottom-end" trigger={more}>
            {checks && (
              <MenuItem icon={RefreshCw} onSelect={() => act(() => api.post(`${path}check/`))}>
                Check now
              </MenuItem>
            )}
            {own && (
              <>
                <MenuItem icon={KeyRound} onSelect={connect}>
                  {auth === "oauth" ? "Sign in again" : "Replace my key"}
                </MenuItem>
                <MenuItem
                  icon={Unplug}
                  onSelect={() => act(() => api.delete(`${path}credential/`))}
                >
                  Disconnect my account
                </MenuItem>
              </>
            )}
            {settings && (
              <>
                <MenuItem icon={Pencil} onSelect={() => setDialog("edit")}>
                  Edit
                </MenuItem>
                <MenuItem icon={Trash2} onSelect={() => setDialog("remove")}>
                  Remove
                </MenuItem>
              </>
            )}
          </Menu>
        )}
      </div>
      {error ? <Notice tone="error">{error}</Notice> : <LastError connector={connector} />}
      {connector.tool_count > 0 && <Tools connector={connector} path={`${path}tools/`} />}
      {dialog === "edit" && (
        <ConnectorDialog path={path} connector={connector} onSaved={onChange} onClose={close} />
      )}
      {dialog === "key" && <KeyDialog name={name} path={path} onSaved={onChange} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={`Remove ${name}?`}
          verb="Remove"
          submit={() => api.delete(path).then(onChange)}
          onClose={close}
        >
          <p class="muted">The agent loses its tools, and every credential for it is deleted.</p>
        </FormDialog>
      )}
    </li>
  );
}

function LastError({ connector: { status, error, error_at } }: { connector: Connector }) {
  if (!error || !error_at) return null;
  return (
    <p class="connector-error" data-current={status === "failing" || status === "unconnected"}>
      <span title={inFull(error_at)}>Last error, {ago(error_at)}:</span> {error}
    </p>
  );
}

type KeyProps = { name: string; path: string; onSaved: () => void; onClose: () => void };

function KeyDialog({ name, path, onSaved, onClose }: KeyProps) {
  const [key, setKey] = useState("");
  const submit = () => api.put(`${path}credential/`, { key }).then(onSaved);
  return (
    <FormDialog title={`Connect ${name}`} verb="Connect" submit={submit} onClose={onClose}>
      <TextField
        label="Your key"
        type="password"
        autocomplete="new-password"
        required
        value={key}
        onValue={setKey}
        hint="It is used only in turns that you start. Whoever can read such a conversation sees what comes back."
      />
    </FormDialog>
  );
}
