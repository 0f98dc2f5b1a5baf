/** Stops background tasks. Both calls are safe to repeat. */

import { api, persist } from "../api/client";
import { attempt } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";

export function taskPath({ id }: Conversation, number: number): string {
  return `conversations/${id.value}/tasks/${number}/`;
}

export function stopTask(conversation: Conversation, number: number): Promise<boolean> {
  return attempt(() => persist(() => api.post(`${taskPath(conversation, number)}stop/`)));
}

export function stopAll({ id, head }: Conversation): Promise<boolean> {
  // Read once: a repeat must name the work that the person saw, and none that began since.
  const body = { generation: head.value?.generation };
  return attempt(() => persist(() => api.post(`conversations/${id.value}/stop-all/`, body)));
}
