/** `/rename` sets the title, or opens it for editing. */

import { rename as setTitle } from "../../conversation/commands";
import { startRename } from "../headerActions";
import { BEGUN } from "./needs";
import type { Command } from "./commands";

export const rename: Command = {
name: "rename", summary: "Rename this conversation", aliases: ["title"], keywords: ["name"], argument: "title", needs: BEGUN, run: (conversation, title) => (title ? setTitle(conversation, title) : startRename()),
};
