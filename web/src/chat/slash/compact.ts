/** `/compact` asks the server to summarise the conversation. */

import { send } from "../../conversation/sending";
import type { Command } from "./commands";
import { SENDABLE } from "./needs";

export const compact: Command = {
  name: "compact",
  summary: "Summarise to free up memory",
  aliases: ["summarise", "summarize"],
  keywords: ["context", "memory"],
  argument: "what to keep",
  needs: SENDABLE,
  run: (conversation, keep) => send(conversation, `/compact ${keep}`.trim(), { command: true }),
};
