/** `/clear` makes the agent forget all before it. */

import { send } from "../../conversation/sending";
import type { Command } from "./commands";
import { SENDABLE } from "./needs";

export const clear: Command = {
  name: "clear",
  summary: "Make the agent forget; files stay",
  keywords: ["forget", "reset"],
  needs: SENDABLE,
  run: (conversation) => send(conversation, "/clear", { command: true }),
};
