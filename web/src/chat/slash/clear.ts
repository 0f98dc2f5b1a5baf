/** `/clear` makes the agent forget all before it. */

import { send } from "../../conversation/sending";
import { SENDABLE } from "./needs";
import type { Command } from "./commands";

export const clear: Command = {
name: "clear", summary: "Make the agent forget; files stay", keywords: ["forget", "reset"], needs: SENDABLE, run: (conversation) => send(conversation, "/clear", { command: true }),
};
