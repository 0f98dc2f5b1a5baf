/** What a person can ask of a conversation. The server decides; a refusal is shown as it words it. */

import { batch } from "@preact/signals";
import { ApiError, api, explain, newKey, persist } from "../api/client";
import type { Answer, Permissions, Receipt, State } from "../api/types";
import { routeProject } from "../projects/projects";
import { putRow } from "../sidebar/rows";
import { optimistically } from "../ui/optimistic";
import { toast, toastError } from "../ui/Toasts";
import { expectChange } from "./connection";
import type { Conversation, Head } from "./conversation";
import { adopt } from "./open";
import type { Outgoing } from "./outbox";

/** Sends the draft. It shows at once, and returns to the composer if it is refused. */
export function send(conversation: Conversation): void {
  const { draft, outbox, refusal, run } = conversation;
  const text = draft.value.trim();
  const waits = !!run.value || outbox.messages.value.length > 0;
  batch(() => {
    draft.value = "";
    refusal.value = "";
    outbox.add(text, waits, async (message) => {
      try {
        await (conversation.id.value ? post : create)(conversation, message);
      } catch (error) {
        takeBack(conversation, message, error);
      }
    });
  });
}

async function post(conversation: Conversation, message: Outgoing): Promise<void> {
  const { model, effort } = conversation.choices.value;
  const path = `conversations/${conversation.id.value}/messages/`;
  const { id } = await persist(() =>
    api.post<Receipt>(path, { text: message.text, model, effort }, message.key),
  );
  conversation.outbox.accepted(message, id);
  expectChange();
}

async function create(conversation: Conversation, message: Outgoing): Promise<void> {
  const { model, effort, permissions } = conversation.choices.value;
  const body = {
    workspace: conversation.startsIn,
    project: routeProject.value?.id,
    permissions,
    message: { text: message.text, model, effort },
  };
  const state = await persist(() => api.post<State>("conversations/", body, message.key));
  batch(() => {
    conversation.apply(state);
    conversation.outbox.remove(message);
    adopt(conversation, state.id);
    putRow(state);
  });
}

function takeBack(
  { outbox, draft, refusal }: Conversation,
  message: Outgoing,
  error: unknown,
): void {
  if (!outbox.remove(message)) return; // It arrived; only the answer was lost.
  if (error instanceof ApiError && error.passing) outbox.doubt(message);
  draft.value = [message.text, draft.value].filter(Boolean).join("\n\n");
  refusal.value = explain(error);
}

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

async function attempt(command: () => Promise<unknown>): Promise<boolean> {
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
