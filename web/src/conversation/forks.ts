/** Makes a fork of the open conversation and goes to it, once no command is in the way. */

import { batch, effect, signal } from "@preact/signals";
import { ApiError, api, newKey, persist } from "../api/client";
import type { State } from "../api/types";
import { navigate } from "../router";
import { putRow } from "../sidebar/rows";
import { stopAll } from "../tasks/commands";
import { toastError } from "../ui/Toasts";
import type { Conversation } from "./conversation";
import { openConversation, visit } from "./open";

/** Asks the server for a fork, with the Idempotency-Key given. */
type Request = (key: string) => Promise<State>;
type Patience = "wait" | "stop";

/** A fork that running commands hold up, and what the person chose to do about them. */
export const heldFork = signal<{ source: Conversation; choice?: Patience } | null>(null);

/** Resolves to whether the fork was made. It shows any refusal itself. */
export async function forking(request: Request): Promise<boolean> {
  const source = openConversation.value;
  if (!source) return false;
  try {
    let seq = source.seq;
    let fork = await unlessCommandsRun(request);
    if (!fork) heldFork.value = { source };
    while (!fork && (await commandsEnded(source, seq))) {
      seq = source.seq;
      fork = await unlessCommandsRun(request);
    }
    if (fork) show(fork, source);
    return !!fork;
  } catch (error) {
    toastError(error);
    return false;
  } finally {
    if (heldFork.value?.source === source) cancelFork();
  }
}

export function forkAfter({ id }: Conversation, entry: number): Promise<boolean> {
  return forking((key) => api.post(`conversations/${id.value}/fork/`, { entry }, key));
}

export async function forkWhen(source: Conversation, choice: Patience): Promise<void> {
  heldFork.value = { source, choice };
  if (choice === "stop") await stopAll(source);
}

export function cancelFork(): void {
  heldFork.value = null;
}

async function unlessCommandsRun(request: Request): Promise<State | null> {
  const key = newKey();
  try {
    return await persist(() => request(key));
  } catch (error) {
    if (error instanceof ApiError && error.code === "commands_running") return null;
    throw error;
  }
}

/** Resolves to true when it is worth asking again, or to false if the person gives up or leaves. */
async function commandsEnded(source: Conversation, refusedAt: number | null): Promise<boolean> {
  let unwatch = () => {};
  const ended = await new Promise<boolean>((resolve) => {
    unwatch = effect(() => {
      const held = heldFork.value;
      const changed = source.head.value?.seq !== refusedAt;
      const running =
        !!source.head.value?.tasks.unfinished ||
        source.entries.list.value.some((each) => each.value.status === "running");
      if (held?.source !== source || openConversation.value !== source) resolve(false);
      else if (held.choice && changed && !running) resolve(true);
    });
  });
  unwatch();
  return ended;
}

function show(fork: State, source: Conversation): void {
  batch(() => {
    visit(fork.id).apply(fork);
    putRow(fork);
    if (openConversation.value === source) navigate(`/c/${fork.id}`);
  });
}
