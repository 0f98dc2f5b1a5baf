/** What a conversation's creator is told before it reaches anyone else. It may be nothing. */

import { api } from "../api/client";
import type { Schemas } from "../api/types";

export function privateUse(id: string): Promise<Schemas["PrivateUse"]> {
  return api.get(`conversations/${id}/private-use/`);
}
