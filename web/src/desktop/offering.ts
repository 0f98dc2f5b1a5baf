/** Brings up the Browser tab at the agent's first action there. */

import { batch } from "@preact/signals";
import type { Conversation } from "../conversation/conversation";
import { panelOf } from "../panel/state";

/** It happens once, so a panel that the person then closes stays closed. */
export function offerBrowser(conversation: Conversation): void {
  const offered = conversation.kept("browser/offered", false);
  if (offered.value || document.activeElement?.matches(".panel :is(textarea, input)")) return;
  const { status, tab, details } = panelOf(conversation);
  batch(() => {
    offered.value = true;
    tab.value = "browser";
    details.value = [];
    if (status.value !== "open") status.value = "offered";
  });
}
