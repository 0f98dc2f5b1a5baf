/** A signal that this browser keeps between visits. */

import { effect, type Signal, signal } from "@preact/signals";

export function remembered<T extends string>(name: string, initial: T): Signal<T> {
  const kept = signal((localStorage.getItem(name) as T | null) ?? initial);
  effect(() => localStorage.setItem(name, kept.value));
  return kept;
}
