/** The address bar as a signal. Plain links to the app's own pages are followed without a load. */

import { batch, computed, signal } from "@preact/signals";

export type Route = {
  page:
    | "workspace"
    | "project"
    | "conversation"
    | "tasks"
    | "library"
    | "automations"
    | "bookmarks"
    | "settings";
  id: string;
};

const PAGES: Record<string, Route["page"]> = {
  w: "workspace",
  p: "project",
  c: "conversation",
  tasks: "tasks",
  library: "library",
  automations: "automations",
  bookmarks: "bookmarks",
  settings: "settings",
};
const path = signal(location.pathname);
/** A new object at every move, even to the same address. */
export const query = signal(new URLSearchParams(location.search));

function readAddress(): void {
  batch(() => {
    path.value = location.pathname;
    query.value = new URLSearchParams(location.search);
  });
}

function parse(pathname: string): Route | null {
  const [, prefix, id = ""] = pathname.split("/");
  const page = prefix ? PAGES[prefix] : "workspace";
  return page ? { page, id } : null;
}

export const route = computed<Route>(() => parse(path.value) ?? { page: "workspace", id: "" });

export function navigate(to: string, { replace = false } = {}): void {
  const stays = replace || to === location.pathname + location.search;
  history[stays ? "replaceState" : "pushState"](null, "", to);
  readAddress();
}

addEventListener("popstate", readAddress);

addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  if (!link || link.target || link.origin !== location.origin || !parse(link.pathname)) return;
  if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey)
    return;
  event.preventDefault();
  navigate(link.pathname + link.search);
});
