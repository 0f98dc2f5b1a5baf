/** Tells a person, in a toast, that their `/compact` or `/clear` has finished. */

import { effect, untracked } from "@preact/signals";
import type { Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { me } from "../session";
import { toast } from "../ui/Toasts";

/** Watches for commands that end from now on, until the result is called. */
export function announceCommands({ entries, head }: Conversation): () => void {
  let known: number | undefined;
  return effect(() => {
    if (!head.value) return;
    untracked(() => {
      const all = entries.list.value.map((entry) => entry.value);
      for (const entry of all) {
        const ended = entry.kind === "outcome" && entry.status === "completed";
        if (ended && entry.command && entry.number > (known ?? Infinity)) announce(entry, all);
      }
      known = all.at(-1)?.number ?? 0;
    });
  });
}

function announce({ command, run }: Entry, all: Entry[]): void {
  const ofRun = all.filter((entry) => entry.run === run);
  if (ofRun.some(({ author }) => author && author.id !== me.value?.id)) return;
  if (command === "clear") toast("The agent starts afresh from here. Files are kept.");
  else if (ofRun.some(({ kind }) => kind === "summary")) toast("Conversation summarised.");
  else toast("There is nothing to summarise yet.", "accent");
}
