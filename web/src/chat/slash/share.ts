/** `/share` opens the choice of who can see the conversation. */

import { openShare } from "../headerActions";
import { BEGUN } from "./needs";
import type { Command } from "./commands";

export const share: Command = {
name: "share", summary: "Choose who can see this", keywords: ["workspace", "private", "members"], needs: BEGUN, run: () => openShare(),
};
