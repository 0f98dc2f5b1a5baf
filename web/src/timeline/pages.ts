/** Fetches a page of a conversation's entries. */

import { api, type Page } from "../api/client";
import type { Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";

export const PAGE = 50;

export async function pageBefore({ id }: Conversation, before: number): Promise<Entry[]> {
  const page = await api.get<Page<Entry>>(`conversations/${id.value}/entries/?before=${before}`);
  return page.results;
}
