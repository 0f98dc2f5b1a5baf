/** What the side panel shows. Each conversation keeps its own, so switching back restores it. */

import { batch, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Conversation } from "../conversation/conversation";
import { routeProject } from "../projects/projects";

/** A view that covers the tabs. Its `key` says what it shows, so that it is never open twice. */
export type Detail = { key: string; title: string; content: ComponentChildren };

const narrow = matchMedia("(width < 800px)");
/** Here the panel covers the whole screen. */
export const onPhone = signal(narrow.matches);
narrow.addEventListener("change", () => {
  onPhone.value = narrow.matches;
});

export function panelOf(conversation: Conversation) {
  return {
    /** "offered" is open, though nobody asked: it takes no focus. "closed" is by the person. */
    status: conversation.kept<"unused" | "offered" | "open" | "closed">("panel", "unused"),
    tab: conversation.kept("panel/tab", "files"),
    details: conversation.kept<Detail[]>("panel/details", []),
  };
}

export function isPanelOpen(conversation: Conversation | null): boolean {
  if (!conversation || conversation.gone.value) return false;
  if (!conversation.id.value && !routeProject.value) return false; // It has no files yet.
  const status = panelOf(conversation).status.value;
  return status === "open" || (status === "offered" && !onPhone.value);
}

/** What had the focus when the panel was last asked for. */
export let opener: HTMLElement | null = null;

export function openPanel(conversation: Conversation): void {
  if (document.activeElement?.closest("main")) opener = document.activeElement as HTMLElement;
  panelOf(conversation).status.value = "open";
}

export function closePanel(conversation: Conversation): void {
  panelOf(conversation).status.value = "closed";
}

export function showTab(conversation: Conversation, name: string): void {
  const { tab, details } = panelOf(conversation);
  batch(() => {
    tab.value = name;
    details.value = [];
    openPanel(conversation);
  });
}

/** Opens the panel on a view. With `over`, Back leads to the detail that it covers. */
export function showDetail(conversation: Conversation, detail: Detail, { over = false } = {}) {
  const { details } = panelOf(conversation);
  const under = over ? details.value.filter((each) => each.key !== detail.key) : [];
  batch(() => {
    details.value = [...under, detail];
    openPanel(conversation);
  });
}

export function goBack(conversation: Conversation): void {
  const { details } = panelOf(conversation);
  batch(() => {
    details.value = details.value.slice(0, -1);
    openPanel(conversation);
  });
}
