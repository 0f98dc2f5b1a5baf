/** What a person can ask of a row of Up next. */

import { signal } from "@preact/signals";
import { api } from "../../api/client";
import type { Queued, State } from "../../api/types";
import { attempt } from "../../conversation/commands";
import type { Conversation } from "../../conversation/conversation";
import { forking } from "../../conversation/forks";
import { optimistically } from "../../ui/optimistic";
import { rowPath } from "../editing";

/** The latest move, shown until the server has answered it and all before it. */
const moving = signal<{ id: string; position: number } | null>(null);
let moves: Promise<unknown> = Promise.resolve();

export function rowsOf({ head }: Conversation): Queued[] {
  const rows = [...(head.value?.queue ?? [])];
  const from = rows.findIndex(({ id }) => id === moving.value?.id);
  if (moving.value && from >= 0) rows.splice(moving.value.position, 0, ...rows.splice(from, 1));
  return rows;
}

export function moveRow(conversation: Conversation, { id }: Queued, position: number): void {
  const move = { id, position };
  moving.value = move;
  moves = moves.then(async () => {
    await post(conversation, id, "move", { position });
    if (moving.value === move) moving.value = null;
  });
}

export function steerRow(conversation: Conversation, { id }: Queued): void {
  void post(conversation, id, "steer");
}

export function sendRow(conversation: Conversation, { id }: Queued): void {
  void post(conversation, id, "send");
}

export function deleteRow(conversation: Conversation, { id }: Queued): void {
  const head = conversation.head.value;
  const without = head && { ...head, queue: head.queue.filter((row) => row.id !== id) };
  void optimistically(conversation.head, without, () => api.delete(rowPath(conversation, id)));
}

export function openAside(conversation: Conversation, { id }: Queued): void {
  void forking((key) => api.post(`${rowPath(conversation, id)}aside/`, {}, key));
}

function post(conversation: Conversation, id: string, action: string, body?: object) {
  const path = `${rowPath(conversation, id)}${action}/`;
  return attempt(async () => conversation.apply(await api.post<State>(path, body)));
}
