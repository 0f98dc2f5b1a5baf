/** What a person can ask of a conversation. The server decides; a refusal is shown as it words it. */

import { api, newKey, persist } from "../api/client";
import type { Answer, Permissions } from "../api/types";
import { optimistically } from "../ui/optimistic";
import { toast, toastError } from "../ui/Toasts";
import { expectChange } from "./connection";
import type { Conversation, Head } from "./conversation";

export async function stop({ run, stopAsked }: Conversation): Promise<void> {
  const id = run.value?.id;
  if (!id || stopAsked.value === id) return;
  await optimistically(stopAsked, id, () => persist(() => api.post(`runs/${id}/stop/`)));
  expectChange();
}

export function tryAgain(conversation: Conversation, run: string): Promise<boolean> {
  const { model, effort } = conversation.choices.value;
  const key = newKey();
  return attempt(() => persist(() => api.post(`runs/${run}/retry/`, { model, effort }, key)));
}

export function answer(card: string, body: Answer): Promise<boolean> {
  return attempt(() => persist(() => api.post(`cards/${card}/answer/`, body)));
}

export async function restartSandbox({ id }: Conversation): Promise<void> {
  if (await attempt(() => api.post(`conversations/${id.value}/sandbox/restart/`))) {
    toast("The sandbox has restarted. Its files are kept.");
  }
}

export function sync({ id }: Conversation): Promise<boolean> {
  return attempt(() => api.post(`conversations/${id.value}/sync/`));
}

export function rename(conversation: Conversation, title: string): void {
  void update(conversation, { title });
}

export function moveToProject(conversation: Conversation, project: string | null): void {
  void update(conversation, { project });
}

export function setPermissions(conversation: Conversation, permissions: Permissions): void {
  conversation.choices.value = { ...conversation.choices.value, permissions };
  void update(conversation, { permissions });
}

async function update({ head }: Conversation, change: Partial<Head>): Promise<void> {
  if (!head.value) return;
  const path = `conversations/${head.value.id}/`;
  await optimistically(head, { ...head.value, ...change }, () => api.patch(path, change));
  expectChange();
}

export async function attempt(command: () => Promise<unknown>): Promise<boolean> {
  try {
    await command();
    return true;
  } catch (error) {
    toastError(error);
    return false;
  } finally {
    expectChange();
  }
}
