/** What became of a firing, as a badge. */

import { Badge, type Tone } from "../ui/Notice";
import type { Firing } from "./schedule";

const OUTCOMES: Record<Firing["outcome"], [string, Tone?]> = {
  queued: ["Queued", "accent"],
  running: ["Running", "accent"],
  waiting: ["Waiting for you", "warning"],
  stopping: ["Stopping"],
  completed: ["Completed", "success"],
  stopped: ["Stopped"],
  failed: ["Failed", "error"],
  skipped: ["Skipped", "warning"],
  cancelled: ["Removed"],
};

export function Outcome({ firing }: { firing: Firing }) {
  const [label, tone] = OUTCOMES[firing.outcome];
  return <Badge tone={tone}>{label}</Badge>;
}
