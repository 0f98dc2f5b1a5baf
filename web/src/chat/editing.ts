/** Edits a row of Up next in the composer. The draft waits underneath, untouched. */

import { batch } from "@preact/signals";
import { api, explain } from "../api/client";
import type { Queued, State } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { giveBack } from "../conversation/sending";
import { toastError } from "../ui/Toasts";

export function rowPath({ id }: Conversation, row: string): string {
  return `conversations/${id.value}/queue/${row}/`;
}

export async function startEdit(conversation: Conversation, row: Queued): Promise<void> {
  try {
    const { text } = row.shortened ? await api.get<Queued>(rowPath(conversation, row.id)) : row;
    conversation.edit.value ??= { row: row.id, text, skills: row.skills };
    conversation.refusal.value = "";
  } catch (error) {
    toastError(error);
  }
}

export function endEdit({ edit, refusal }: Conversation): void {
  edit.value = null;
  refusal.value = "";
}

export async function saveEdit(conversation: Conversation): Promise<void> {
  const edit = conversation.edit.value;
  if (!edit?.text.trim() || edit.saving) return;
  conversation.edit.value = { ...edit, saving: true };
  try {
    const body = { text: edit.text.trim(), skills: edit.skills };
    conversation.apply(await api.patch<State>(rowPath(conversation, edit.row), body));
    endEdit(conversation);
  } catch (error) {
    conversation.refusal.value = explain(error);
    conversation.edit.value = edit;
  }
}

/** When the row is sent or deleted under an edit, what was typed joins the draft. */
export function rescueEdit(conversation: Conversation): void {
  const [edit, head] = [conversation.edit.value, conversation.head.value];
  if (!edit || edit.saving || !head || head.queue.some(({ id }) => id === edit.row)) return;
  batch(() => {
    endEdit(conversation);
    const reason = "The message left Up next before your edit was saved. The edit is below.";
    if (edit.changed) giveBack(conversation, edit, reason);
  });
}
