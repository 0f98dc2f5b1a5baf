/** `/rename` sets the title, or opens it for editing. */

import { rename as setTitle } from "../../conversation/commands";
import { startRename } from "../headerActions";
import type { Command } from "./commands";
import { BEGUN } from "./needs";

export const rename: Command = {
  name: "rename",
  summary: "Rename this conversation",
  aliases: ["title"],
  keywords: ["name"],
  argument: "title",
  needs: BEGUN,
  run: (conversation, title) => (title ? setTitle(conversation, title) : startRename()),
};
