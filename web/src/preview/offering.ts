/** Opens Preview when a background task brings an app up. */

import { batch, computed } from "@preact/signals";
import type { Conversation } from "../conversation/conversation";
import { onPhone, panelOf } from "../panel/state";
import { previewedAddress } from "./page";
import { addressOf, type Port, watchPorts } from "./ports";

const STARTS_WITHIN_MS = 180_000;
/** The system hands out ports from here up, mostly to tests and debuggers. */
const FIRST_PASSING_PORT = 32768;

/** Watches for a while after each task begins, until the result is called. */
export function offerNewApps(conversation: Conversation): () => void {
  const tasks = () => conversation.head.peek()?.tasks;
  const total = computed(() => conversation.head.value?.tasks.total);
  let seen = total.peek();
  let stop = () => {};
  const unsubscribe = total.subscribe((count) => {
    const began = seen !== undefined && count !== undefined && count > seen;
    seen = count;
    if (!began) return;
    const deadline = Date.now() + STARTS_WITHIN_MS;
    stop();
    stop = watchPorts(conversation, (ports) => {
      if (offer(conversation, ports) || !tasks()?.unfinished || Date.now() > deadline) stop();
    });
  });
  return () => {
    unsubscribe();
    stop();
  };
}

/** Each port is offered once, and never over a panel that the person has opened or closed. */
function offer(conversation: Conversation, ports: Port[]): boolean {
  const known = conversation.kept<number[]>("preview/offered", []);
  const app = ports.find(({ port }) => port < FIRST_PASSING_PORT && !known.value.includes(port));
  if (!app) return false;
  known.value = ports.map(({ port }) => port);
  const { status, tab, details } = panelOf(conversation);
  if (
    onPhone.value ||
    tab.value === "browser" ||
    status.value === "open" ||
    status.value === "closed"
  )
    return true;
  batch(() => {
    previewedAddress(conversation).value ||= addressOf(app.port);
    tab.value = "preview";
    details.value = [];
    status.value = "offered";
  });
  return true;
}
