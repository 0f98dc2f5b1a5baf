/** `/help` lists the commands and keys. */

import { signal } from "@preact/signals";
import type { Command } from "./commands";

export const helpOpen = signal(false);

export const help: Command = {
  name: "help",
  summary: "List commands and keys",
  aliases: ["?"],
  keywords: ["commands", "keys", "shortcuts"],
  run() {
    helpOpen.value = true;
  },
};
