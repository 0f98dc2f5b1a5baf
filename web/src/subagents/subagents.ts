/** A conversation's subagents. The list is fetched again whenever one of them changes. */

import { useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api, persist } from "../api/client";
import type { Schemas } from "../api/types";
import { attempt } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";

export type Subagent = Schemas["SubagentState"];
type Listed = { value?: Subagent[]; error?: unknown };

const GAP_MS = 300;

export const GROUPS = ["Active", "Done", "Failed", "Stopped"] as const;

export function groupOf({ status }: Pick<Subagent, "status">): (typeof GROUPS)[number] {
  if (status === "completed") return "Done";
  if (status === "failed") return "Failed";
  return status === "stopped" ? "Stopped" : "Active";
}

export function pathOf({ id }: Conversation, number: number): string {
  return `conversations/${id.value}/subagents/${number}/`;
}

export function stopSubagent(conversation: Conversation, number: number): Promise<boolean> {
  return attempt(() => persist(() => api.post(`${pathOf(conversation, number)}stop/`)));
}

export function useSubagents(conversation: Conversation) {
  const seq = useComputed(() => conversation.head.value?.subagents.seq).value;
  useEffect(() => void refresh(conversation), [conversation, seq]);
  return { ...listOf(conversation).value, retry: () => void refresh(conversation) };
}

function listOf(conversation: Conversation) {
  return conversation.kept<Listed>("subagents", {});
}

/** Every view shares one request, and a burst of changes makes only one more. */
async function refresh(conversation: Conversation): Promise<void> {
  const list = listOf(conversation);
  const busy = conversation.kept("subagents/busy", false);
  const held = conversation.kept("subagents/seq", 0);
  const newest = () => conversation.head.peek()?.subagents.seq ?? 0;
  if (busy.peek()) return;
  busy.value = true;
  try {
    for (let seq = newest(); seq !== held.peek(); seq = newest()) {
      const path = `conversations/${conversation.id.peek()}/subagents/`;
      list.value = { value: await persist(() => api.all<Subagent>(path)) };
      held.value = seq;
      await new Promise((resolve) => setTimeout(resolve, GAP_MS));
    }
  } catch (error) {
    list.value = { ...list.peek(), error };
  }
  busy.value = false;
}
