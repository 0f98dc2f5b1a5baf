/** Short messages that come and go by themselves. */

import { signal } from "@preact/signals";
import { explain } from "../api/client";
import { Notice, type Tone } from "./Notice";

const SHOWN_MS = 5000;
const toasts = signal<{ text: string; tone: Tone }[]>([]);

export function toast(text: string, tone: Tone = "success"): void {
  const added = { text, tone };
  toasts.value = [...toasts.value.filter((each) => each.text !== text), added];
  setTimeout(() => {
    toasts.value = toasts.value.filter((each) => each !== added);
  }, SHOWN_MS);
}

export function toastError(error: unknown): void {
  toast(explain(error), "error");
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map(({ text, tone }) => (
        <Notice key={text} tone={tone}>
          {text}
        </Notice>
      ))}
    </div>
  );
}
