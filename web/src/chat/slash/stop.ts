/** `/stop` stops the running turn. */

import { stop as stopRun } from "../../conversation/commands";
import type { Command } from "./commands";

export const stop: Command = {
  name: "stop",
  summary: "Stop this turn",
  aliases: ["cancel"],
  keywords: ["interrupt", "halt"],
  needs: { when: "during a turn", met: ({ run }) => !!run.value && !run.value.command },
  run: stopRun,
};
