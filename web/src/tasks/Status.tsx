/** A task's status, as an icon and in words. */

import { Ban, Check, TimerOff, X } from "lucide-preact";
import type { Task } from "../api/types";
import { Spinner } from "../ui/Spinner";
import "./tasks.css";

export const STATUSES = {
  running: { label: "Running", icon: Spinner },
  stopping: { label: "Stopping", icon: Spinner },
  succeeded: { label: "Succeeded", icon: Check },
  failed: { label: "Failed", icon: X },
  cancelled: { label: "Cancelled", icon: Ban },
  timed_out: { label: "Timed out", icon: TimerOff },
};

export function StatusIcon({ status }: Pick<Task, "status">) {
  const Icon = STATUSES[status].icon;
  return (
    <span class="fold-icon task-icon" data-status={status}>
      <Icon />
    </span>
  );
}
