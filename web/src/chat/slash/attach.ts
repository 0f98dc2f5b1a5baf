/** `/attach` opens the file picker. */

import { pickFiles } from "../../attachments/draft";
import type { Command } from "./commands";

export const attach: Command = {
  name: "attach",
  summary: "Attach files",
  aliases: ["upload"],
  keywords: ["file", "image"],
  run: pickFiles,
};
