/** Shows an action's result at once, and takes it back if the server refuses. */

import type { Signal } from "@preact/signals";
import { toastError } from "./Toasts";

export async function optimistically<T>(
  target: Signal<T>,
  value: T,
  save: () => Promise<unknown>,
): Promise<void> {
  const before = target.value;
  target.value = value;
  try {
    await save();
  } catch (error) {
    // Anything that has replaced our guess since is newer than what we would put back.
    if (target.value === value) target.value = before;
    toastError(error);
  }
}
