/** Brings Preview, Browser or Desktop back after a reload, with the previewed address. */

import { batch } from "@preact/signals";
import type { Conversation } from "../conversation/conversation";
import { previewedAddress } from "../preview/page";
import { isPanelOpen, panelOf } from "./state";

const ITEM = "watched";
const LIVE_TABS = ["preview", "browser", "desktop"];

/** Restores what was in view, and stands ready to save it until the result is called. */
export function keepLiveView(conversation: Conversation): () => void {
  const { status, tab, details } = panelOf(conversation);
  const address = previewedAddress(conversation);
  const saved = JSON.parse(sessionStorage.getItem(ITEM) ?? "null");
  sessionStorage.removeItem(ITEM);
  if (saved && saved.id === conversation.id.peek() && status.peek() === "unused") {
    batch(() => {
      address.value = saved.address;
      tab.value = saved.tab;
      status.value = saved.status;
    });
  }
  const save = () => {
    if (!isPanelOpen(conversation) || details.value.length || !LIVE_TABS.includes(tab.value))
      return;
    // A signal is written as its value.
    sessionStorage.setItem(ITEM, JSON.stringify({ id: conversation.id, address, tab, status }));
  };
  addEventListener("pagehide", save);
  return () => removeEventListener("pagehide", save);
}
