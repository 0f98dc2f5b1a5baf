/** `/model` opens the model picker. */

import { openPicker } from "../Pickers";
import type { Command } from "./commands";

export const model: Command = {
  name: "model",
  summary: "Pick a model",
  keywords: ["provider", "switch"],
  run: () => openPicker("Model"),
};
