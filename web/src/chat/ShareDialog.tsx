/** Says who can see a conversation, and lets its creator change that. */

import { Lock, Users } from "lucide-preact";
import { api } from "../api/client";
import { expectChange } from "../conversation/connection";
import type { Conversation } from "../conversation/conversation";
import { workspace } from "../conversation/open";
import { privateUse } from "../memories/privateUse";
import { useLoad } from "../panel/useLoad";
import { me } from "../session";
import Links from "../shares/Links";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { optimistically } from "../ui/optimistic";
import { endHeaderAction } from "./headerActions";

const PRIVATE =
  "Only you can open it. If you open it to the workspace, every member will see all of its " +
  "history and files, and can send messages and answer the agent.";
const OPEN =
  "Every member sees all of its history and files, and can send messages and answer the agent.";

async function setOpen({ head }: Conversation, open: boolean, told: boolean): Promise<void> {
  if (!head.value) return;
  const path = `conversations/${head.value.id}/`;
  await optimistically(head, { ...head.value, open }, () =>
    api.patch(path, { open, confirm_private: told }),
  );
  expectChange();
}

export default function ShareDialog({ conversation }: { conversation: Conversation }) {
  const head = conversation.head.value;
  const use = useLoad(
    async () => (head && !head.open ? privateUse(head.id) : null),
    [head?.id, head?.open, head?.run_status],
  ).value;
  if (!head) return null;
  const { open } = head;
  const notice = use?.notice;
  const told = !!(notice || use?.sign_ins);
  const mine = head.creator === me.value?.id;
  const link = `${location.origin}/c/${head.id}`;
  const actions = (
    <Button autofocus onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
      Close
    </Button>
  );
  return (
    <Dialog title="Share this conversation" onClose={endHeaderAction} actions={actions}>
      {notice && <Notice tone="warning">{notice} Read it over first.</Notice>}
      {use?.sign_ins && <Notice tone="warning">{use.sign_ins} Sign out before you open it.</Notice>}
      <div class="share-state" role="status">
        <span class="fold-icon">{open ? <Users /> : <Lock />}</span>
        <h3>{open ? `Open to ${workspace.value?.name}` : "Private"}</h3>
        <p class="muted">
          {open ? OPEN : PRIVATE}
          {!mine && " Only its creator can make it private."}
        </p>
      </div>
      {open && (
        <div class="share-link">
          <span class="truncate">{link}</span>
          <CopyButton text={link} label="Copy link" />
        </div>
      )}
      {mine && (
        <Button class="share-toggle" onClick={() => setOpen(conversation, !open, told)}>
          {open ? "Make private" : "Open to workspace"}
        </Button>
      )}
      <Links id={head.id} told={!!notice} />
    </Dialog>
  );
}
