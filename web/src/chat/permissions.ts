/** The permission modes in words, from least to most. */

import { Eye, Hand, type LucideIcon, Zap } from "lucide-preact";
import type { Permissions } from "../api/types";

export const PERMISSION_MODES: {
  value: Permissions;
  label: string;
  hint: string;
  icon: LucideIcon;
}[] = [
  {
    value: "read_only",
    label: "Read only",
    hint: "Reads and searches, changes nothing",
    icon: Eye,
  },
  { value: "ask", label: "Ask", hint: "Every command and edit waits for you", icon: Hand },
  { value: "auto", label: "Auto", hint: "Runs commands and edits without asking", icon: Zap },
];
