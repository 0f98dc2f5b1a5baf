/** `/skills` opens the Skills page. */

import { navigate } from "../../router";
import type { Command } from "./commands";

export const skills: Command = {
  name: "skills",
  summary: "See and manage skills",
  run: () => navigate("/settings/skills"),
};
