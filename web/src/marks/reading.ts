/** Clears the unread mark of the conversation that is being looked at. */

import { signal } from "@preact/signals";
import { openConversation } from "../conversation/open";
import { isMarked, markedWorkspace, markRead } from "./marks";

const visible = signal(!document.hidden);
/** The open conversation, once it has been seen. Marking it unread lasts until it is reopened. */
let seen: string | null = null;

document.addEventListener("visibilitychange", () => {
  visible.value = !document.hidden;
});

export function readWhatIsOpen(): void {
  const open = openConversation.value;
  const head = open?.head.value;
  if (head?.id !== seen) seen = null;
  if (!head || open.gone.value || !visible.value || head.workspace !== markedWorkspace.value)
    return;
  const justOpened = !seen;
  seen = head.id;
  if (isMarked("unseen", seen) || (justOpened && isMarked("unread", seen))) {
    markRead(seen, { quiet: true });
  }
}
