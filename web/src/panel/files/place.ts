/** Whose files the panel shows, and the addresses of those files. */

import { useComputed } from "@preact/signals";
import { ROOT } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Conversation } from "../../conversation/conversation";
import { routeProject } from "../../projects/projects";

export type SandboxFile = Schemas["SandboxFile"];

const UNDER_WAY = new Set(["pending", "waiting", "running"]);

/** Before its first message, a chat in a project shows the project's files. */
export function placeOf({ id }: Conversation): string {
  const owner = id.value ? `conversations/${id.value}` : `projects/${routeProject.value?.id}`;
  return `${owner}/files/`;
}

export function pathTo(place: string, what: string, query: Record<string, string>): string {
  return `${place}${what}?${new URLSearchParams(query)}`;
}

export function urlTo(...parts: Parameters<typeof pathTo>): string {
  return ROOT + pathTo(...parts);
}

/** Changes whenever the agent may have changed files, or the conversation its sandbox. */
export function useFilesRevision({ entries, head }: Conversation): string {
  return useComputed(() => {
    // Replies are left unread, or every streamed word would come through here.
    const acts = entries.list.value.filter((each) => each.peek().kind !== "reply");
    const ended = acts.map(({ value }) => value).filter(({ status }) => !UNDER_WAY.has(status));
    const undoable = ended.flatMap(({ changes }) => changes ?? []);
    return JSON.stringify([head.value?.project, ended.length, ended.at(-1)?.number, undoable]);
  }).value;
}
