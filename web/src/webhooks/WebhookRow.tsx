/** One webhook: where it sends what, what can be done with it, and its log. */

import { ChevronRight, Ellipsis, KeyRound, Pencil, Send, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../settings/dialogs";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge, Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { Deliveries } from "./Deliveries";
import { EVENT_NAMES, STATUSES, type Webhook } from "./events";
import { SigningSecret, WebhookDialog } from "./WebhookDialog";

type Props = { webhook: Webhook; path: string; onChange: () => void };

export function WebhookRow({ webhook, path, onChange }: Props) {
  const { url, events, last_status } = webhook;
  const [dialog, setDialog] = useState<"edit" | "secret" | "remove" | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const [open, setOpen] = useState(false);
  const [tests, setTests] = useState(0);
  const [wanted, setWanted] = useState<boolean | null>(null);
  const { error, run } = useAttempt();
  const close = () => setDialog(null);
  const enabled = wanted ?? !!webhook.enabled;

  async function flip() {
    setWanted(!enabled);
    await api.patch(path, { enabled: !enabled }).catch((thrown) => {
      setWanted(enabled);
      throw thrown;
    });
  }
  async function test() {
    await api.post(`${path}test/`);
    setOpen(true);
    setTests(tests + 1);
  }
  async function replaceSecret() {
    setSecret((await api.post<Schemas["NewWebhook"]>(`${path}secret/`)).secret);
  }

  const status = enabled ? last_status && STATUSES[last_status] : { label: "Off", tone: undefined };
  const more = { icon: Ellipsis, class: "icon", "aria-label": `Actions for ${url}` };
  return (
    <li>
      <div class="webhook-head">
        <span class="settings-text">
          <strong>
            {url}
            {status && <Badge tone={status.tone}>{status.label}</Badge>}
          </strong>
          <small>{events.length === EVENT_NAMES.length ? "All events" : events.join(", ")}</small>
        </span>
        <button
          type="button"
          role="switch"
          class="switch"
          aria-label={`Send to ${url}`}
          aria-checked={enabled}
          onClick={() => run(flip)}
        />
        <Menu label="Webhook" placement="bottom-end" trigger={more}>
          <MenuItem icon={Send} onSelect={() => run(test)}>
            Send a test
          </MenuItem>
          <MenuItem icon={Pencil} onSelect={() => setDialog("edit")}>
            Edit
          </MenuItem>
          <MenuItem icon={KeyRound} onSelect={() => setDialog("secret")}>
            Replace secret
          </MenuItem>
          <MenuItem icon={Trash2} onSelect={() => setDialog("remove")}>
            Remove
          </MenuItem>
        </Menu>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <Button
        small
        variant="ghost"
        class="webhook-opener"
        icon={ChevronRight}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        Deliveries
      </Button>
      {open && <Deliveries key={tests} path={`${path}deliveries/`} onChange={onChange} />}
      {dialog === "edit" && (
        <WebhookDialog path={path} webhook={webhook} onSaved={onChange} onClose={close} />
      )}
      {dialog === "secret" && (
        <FormDialog
          title="Replace the secret?"
          verb="Replace"
          submit={replaceSecret}
          onClose={close}
        >
          <p class="muted">
            Deliveries are signed with the new one at once. Those that your receiver refuses
            meanwhile are tried again.
          </p>
        </FormDialog>
      )}
      {secret && !dialog && <SigningSecret secret={secret} onClose={() => setSecret(null)} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title="Remove this webhook?"
          verb="Remove"
          submit={() => api.delete(path).then(onChange)}
          onClose={close}
        >
          <p class="muted">Nothing more is sent to {url}, and its deliveries are erased.</p>
        </FormDialog>
      )}
    </li>
  );
}
