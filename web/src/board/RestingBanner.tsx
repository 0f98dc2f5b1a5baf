/** Says that a conversation is in Backlog, or stands in for the composer of a completed one. */

import { RotateCcw } from "lucide-preact";
import { keepFocus } from "../chat/Composer";
import { PullRequestLink } from "../chat/PullRequestLink";
import { stop } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { move } from "./actions";

export default function RestingBanner({ conversation }: { conversation: Conversation }) {
  const head = conversation.head.value;
  if (!head) return null;
  if (head.status === "backlog")
    return <Notice>This task is in Backlog. A message starts it.</Notice>;
  const reopen = async () => {
    await move(head, "active");
    requestAnimationFrame(keepFocus);
  };
  const actions = (
    <>
      {head.run && (
        <Button small busy={conversation.stopping.value} onClick={() => stop(conversation)}>
          Stop
        </Button>
      )}
      <Button small icon={RotateCcw} onClick={reopen}>
        Reopen
      </Button>
    </>
  );
  return (
    <Notice tone="success" actions={actions}>
      This task is completed.{head.run && " Its last turn is still under way."}{" "}
      {head.pull_request && <PullRequestLink pull={head.pull_request} />}
    </Notice>
  );
}
