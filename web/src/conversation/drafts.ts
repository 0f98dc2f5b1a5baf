/** Keeps what is unsent in a conversation through reloads, and the same in every tab. */

import { batch, computed, effect } from "@preact/signals";
import type { Attachment } from "../api/types";
import type { Choices, Conversation, Edit } from "./conversation";
import type { Outgoing } from "./outbox";
import { resume } from "./sending";
import { shelf } from "./shelf";

type Stored = {
  text?: string;
  files?: Attachment[];
  copyFiles?: boolean;
  skills?: string[];
  edit?: Edit;
  doubtful?: Outgoing;
} & Choices;

/** For each conversation that is being kept, what takes in another tab's changes. */
const refreshers = new WeakMap<Conversation, () => void>();

/** Restores the draft and follows other tabs until the result is called. Saving goes on after. */
export function keepDraft(conversation: Conversation): () => void {
  let refresh = refreshers.get(conversation);
  if (!refresh) {
    refresh = mirrorDraft(conversation);
    refreshers.set(conversation, refresh);
    keepUnacknowledged(conversation);
  }
  refresh();
  addEventListener("storage", refresh);
  return () => removeEventListener("storage", refresh);
}

function placeOf({ id, startsIn }: Conversation): string {
  return id.value ?? `new-${startsIn}`;
}

function serialise(conversation: Conversation): string | null {
  const { draft, files, copyFiles, skills, edit, choices, head, outbox } = conversation;
  const hasFiles = files.value.length > 0;
  // A setting that the conversation has taken on is no longer part of the draft.
  const unsent = (name: "model" | "effort") =>
    choices.value[name] === head.value?.[name] ? undefined : choices.value[name];
  const json = JSON.stringify({
    text: draft.value || undefined,
    files: hasFiles ? files.value : undefined,
    copyFiles: (hasFiles && copyFiles.value) || undefined,
    skills: skills.value.length ? skills.value : undefined,
    edit: edit.value ? { ...edit.value, saving: undefined } : undefined,
    doubtful:
      ((draft.value || hasFiles || skills.value.length) && outbox.doubtful.value) || undefined,
    model: unsent("model"),
    effort: unsent("effort"),
    permissions: head.value ? undefined : choices.value.permissions,
  });
  return json === "{}" ? null : json;
}

function restore(conversation: Conversation, json: string | null): void {
  const { text, files, copyFiles, skills, edit, doubtful, ...choices }: Stored = JSON.parse(
    json ?? "{}",
  );
  conversation.draft.value = text ?? "";
  conversation.files.value = files ?? [];
  conversation.copyFiles.value = !!copyFiles;
  conversation.skills.value = skills ?? [];
  conversation.edit.value = edit ?? null;
  conversation.outbox.doubtful.value = doubtful ?? null;
  conversation.choices.value = choices;
}

function mirrorDraft(conversation: Conversation): () => void {
  const current = computed(() => serialise(conversation));
  let place = placeOf(conversation);
  // Only changes made here are written: an echo could undo the other tab's next keystroke.
  let written: string | null = null;
  let read: string | null = null;

  function refresh(): void {
    const stored = shelf.get(place);
    if (stored === read) return;
    read = stored;
    batch(() => {
      restore(conversation, stored);
      written = current.value;
    });
  }

  refresh();
  effect(() => {
    const [json, now] = [current.value, placeOf(conversation)];
    if (json === written && now === place) return;
    if (now !== place) shelf.put(place, null);
    [written, place] = [json, now];
    shelf.put(place, json);
    read = shelf.get(place);
  });
  return refresh;
}

/** Each message has an item of its own, so that tabs never overwrite each other's. */
function keepUnacknowledged(conversation: Conversation): void {
  let names = shelf.names(`${placeOf(conversation)}:`);
  const left: Outgoing[] = names.flatMap((name) => JSON.parse(shelf.get(name) ?? "[]"));
  for (const message of left.sort((a, b) => a.sentAt - b.sentAt)) {
    resume(conversation, message);
  }
  effect(() => {
    const place = placeOf(conversation);
    const items = new Map(
      conversation.outbox.unacknowledged.value.map((each) => [`${place}:${each.key}`, each]),
    );
    for (const name of names) if (!items.has(name)) shelf.put(name, null);
    for (const [name, message] of items) shelf.put(name, JSON.stringify(message));
    names = [...items.keys()];
  });
}
