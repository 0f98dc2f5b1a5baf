/** What a conversation's creator is told before it reaches anyone else. It may be nothing. */

import { api } from "../api/client";
import type { Schemas } from "../api/types";

export async function privateNotice(id: string): Promise<string> {
  return (await api.get<Schemas["PrivateUse"]>(`conversations/${id}/private-use/`)).notice;
}
