/** How each status is named and drawn, in the board's order. */

import { Archive, CircleCheck, CircleDashed, CircleDot, Eye, type LucideIcon } from "lucide-preact";
import type { Row } from "../api/types";

export type Status = Row["status"];

export const LOOKS: Record<Status, { label: string; Icon: LucideIcon }> = {
  backlog: { label: "Backlog", Icon: CircleDashed },
  active: { label: "Active", Icon: CircleDot },
  under_review: { label: "Under review", Icon: Eye },
  completed: { label: "Completed", Icon: CircleCheck },
  archived: { label: "Archived", Icon: Archive },
};

export const STATUSES = Object.keys(LOOKS) as Status[];
