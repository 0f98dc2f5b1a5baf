/** Settings, Webhooks: this person's own, in the open workspace. */

import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Workspace } from "../api/types";
import { workspace } from "../conversation/open";
import { useList } from "../settings/useList";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { More } from "../ui/usePages";
import type { Webhook } from "./events";
import { SigningSecret, WebhookDialog } from "./WebhookDialog";
import { WebhookRow } from "./WebhookRow";
import "../settings/parts.css";
import "./webhooks.css";

export default function WebhooksPage() {
  return workspace.value ? <Webhooks of={workspace.value} /> : null;
}

function Webhooks({ of }: { of: Workspace }) {
  const path = `workspaces/${of.id}/webhooks/`;
  const list = useList<Webhook>(path);
  const [adding, setAdding] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add webhook
    </Button>
  );
  return (
    <Page
      title="Webhooks"
      description={`Tell your own programs what happens in ${of.name}.`}
      actions={add}
    >
      {list.loaded && !list.items.length && (
        <Empty title="No webhooks yet">
          Add one to hear when a run ends or needs you, or when a task moves.
        </Empty>
      )}
      {list.items.length > 0 && (
        <ul class="card webhooks" aria-label="Webhooks">
          {list.items.map((each) => (
            <WebhookRow
              key={each.id}
              webhook={each}
              path={`${path}${each.id}/`}
              onChange={list.reload}
            />
          ))}
        </ul>
      )}
      <More list={list} label="More webhooks" />
      {adding && (
        <WebhookDialog
          path={path}
          onSaved={(saved) => {
            setSecret(saved.secret);
            list.reload();
          }}
          onClose={() => setAdding(false)}
        />
      )}
      {secret && !adding && <SigningSecret secret={secret} onClose={() => setSecret(null)} />}
    </Page>
  );
}
