/** `/share` opens the choice of who can see the conversation. */

import { openShare } from "../headerActions";
import type { Command } from "./commands";
import { BEGUN } from "./needs";

export const share: Command = {
  name: "share",
  summary: "Choose who can see this",
  keywords: ["workspace", "private", "members"],
  needs: BEGUN,
  run: () => openShare(),
};
