/** What the header has open, so that a command can open it too. */

import { signal } from "@preact/signals";

export const headerAction = signal<"share" | "rename" | null>(null);

export function openShare(): void {
  headerAction.value = "share";
}

export function startRename(): void {
  headerAction.value = "rename";
}

export function endHeaderAction(): void {
  headerAction.value = null;
}
