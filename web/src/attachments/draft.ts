/** The files of a conversation's draft: how they get there, and when they hold the send. */

import type { Attachment } from "../api/types";
import { selectedModel } from "../chat/Pickers";
import type { Conversation } from "../conversation/conversation";
import { toastError } from "../ui/Toasts";

export const INPUT = "composer-files";

// In a line, because a second import of a module can finish before the first.
let arrivals: Promise<unknown> = Promise.resolve();

export function pickFiles(): void {
  document.getElementById(INPUT)?.click();
}

export function attach(conversation: Conversation, list: FileList | null | undefined): void {
  const files = [...(list ?? [])]; // The browser empties the list once its event is over.
  if (!files.length) return;
  arrivals = arrivals
    .then(() => import("./uploading"))
    .then(({ upload }) => upload(conversation, files))
    .catch(toastError);
}

export function unreadable(conversation: Conversation): Attachment[] {
  const model = selectedModel(conversation);
  return conversation.files.value.filter(({ needs }) => needs && model && !model[needs]);
}

export function isUploading({ uploads }: Conversation): boolean {
  return uploads.value.some(({ refusal }) => !refusal);
}

export function filesHoldSend(conversation: Conversation): boolean {
  return isUploading(conversation) || unreadable(conversation).length > 0;
}
