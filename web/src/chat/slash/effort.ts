/** `/effort` opens the effort picker. */

import { openPicker } from "../Pickers";
import type { Command } from "./commands";

export const effort: Command = {
  name: "effort",
  summary: "Set how much the model thinks",
  keywords: ["reasoning", "thinking"],
  run: () => openPicker("Effort"),
};
