/** `/new` goes to a new chat in the same workspace. */

import { workspace } from "../../conversation/open";
import { navigate } from "../../router";
import type { Command } from "./commands";

export const newChat: Command = {
  name: "new",
  summary: "Start a new chat",
  keywords: ["chat", "start"],
  run: () => navigate(`/w/${workspace.value?.id ?? ""}`),
};
