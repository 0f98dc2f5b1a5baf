/** Adds or edits a webhook, and shows its secret once. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog, SecretDialog } from "../settings/dialogs";
import { TextField } from "../ui/Field";
import { EVENT_NAMES, EVENTS, type EventName, type Webhook } from "./events";

type Saved = Schemas["NewWebhook"];
type Props = {
  path: string;
  webhook?: Webhook;
  onSaved: (saved: Saved) => void;
  onClose: () => void;
};

export function WebhookDialog({ path, webhook, onSaved, onClose }: Props) {
  const [url, setUrl] = useState(webhook?.url ?? "");
  const [events, setEvents] = useState(webhook?.events ?? EVENT_NAMES);
  const flip = (name: EventName) =>
    setEvents(events.includes(name) ? events.filter((each) => each !== name) : [...events, name]);
  const save = () => api[webhook ? "patch" : "post"]<Saved>(path, { url, events }).then(onSaved);
  return (
    <FormDialog
      title={webhook ? "Edit webhook" : "Add webhook"}
      verb={webhook ? "Save" : "Add"}
      submit={save}
      onClose={onClose}
    >
      <TextField
        label="Address"
        type="url"
        placeholder="https://example.com/hook"
        hint="Events of the conversations that you can see are posted here, as signed JSON."
        required
        maxLength={1000}
        value={url}
        onValue={setUrl}
      />
      <fieldset class="tick-list webhook-events">
        <legend>Events</legend>
        {EVENT_NAMES.map((name) => (
          <label key={name}>
            <input type="checkbox" checked={events.includes(name)} onChange={() => flip(name)} />
            <span>
              {EVENTS[name]} <code>{name}</code>
            </span>
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}

export function SigningSecret(props: { secret: string; onClose: () => void }) {
  return (
    <SecretDialog title="Signing secret" copy="Copy secret" {...props}>
      Your receiver checks each delivery with it, using any Standard Webhooks library. Copy it now.
      It will not be shown again.
    </SecretDialog>
  );
}
