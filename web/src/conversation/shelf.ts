/** The part of the browser's storage that holds one account's unsent text. */

import { effect } from "@preact/signals";
import { me } from "../session";

const ROOT = "draft:";
let prefix = ROOT;
let closed = false;

function keysUnder(start: string): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(start));
}

export const shelf = {
  get: (name: string) => localStorage.getItem(prefix + name),
  names: (start: string) => keysUnder(prefix + start).map((key) => key.slice(prefix.length)),

  put(name: string, value: string | null): void {
    try {
      if (value === null || closed) localStorage.removeItem(prefix + name);
      else localStorage.setItem(prefix + name, value);
    } catch {
      // Storage is full. The text stays in this tab, and must still be sendable.
    }
  },
};

/** For signing out: empties the shelf, and keeps this page from filling it again. */
export function forgetDrafts(): void {
  closed = true;
  for (const key of keysUnder(ROOT)) localStorage.removeItem(key);
}

effect(() => {
  if (!me.value) return;
  prefix = `${ROOT}${me.value.id}:`;
  for (const key of keysUnder(ROOT)) if (!key.startsWith(prefix)) localStorage.removeItem(key);
});
