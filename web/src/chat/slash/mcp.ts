/** `/mcp` opens the workspace's connectors. */

import { navigate } from "../../router";
import type { Command } from "./commands";

export const mcp: Command = {
  name: "mcp",
  summary: "See and connect connectors",
  keywords: ["connectors", "tools", "integrations"],
  run: () => navigate("/settings/connectors"),
};
