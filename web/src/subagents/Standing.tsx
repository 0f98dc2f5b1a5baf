/** How a subagent stands: its icon, and the lines that say so. */

import { Ban, Bot, Check, Hand, Hourglass, X } from "lucide-preact";
import { models } from "../session";
import { duration, Elapsed } from "../tasks/Times";
import { now } from "../time";
import type { Subagent } from "./subagents";
import "./subagents.css";

const STATES = {
  queued: { label: "Queued", icon: Bot },
  running: { label: "Working", icon: Bot },
  waiting: { label: "Needs approval", icon: Hand },
  stopping: { label: "Stopping", icon: Bot },
  quiet: { label: "Quiet", icon: Hourglass },
  completed: { label: "Done", icon: Check },
  failed: { label: "Failed", icon: X },
  stopped: { label: "Stopped", icon: Ban },
};

type State = keyof typeof STATES;
type Props = { subagent: Subagent };

export function stateOf({ status, quiet }: Subagent): State {
  return quiet ? "quiet" : status;
}

export function labelOf(subagent: Subagent): string {
  return STATES[stateOf(subagent)].label;
}

export function StateIcon({ state }: { state: string }) {
  const Icon = STATES[state as State]?.icon ?? Bot;
  return (
    <span class="fold-icon agent-icon" data-state={state}>
      <Icon />
    </span>
  );
}

export function Facts({ subagent: { model, effort, started_at, ended_at } }: Props) {
  const label = models.value.find(({ name }) => name === model)?.label ?? model;
  return (
    <span class="agent-facts truncate">
      {label} · {effort === "off" ? "no thinking" : `${effort} effort`} ·{" "}
      <Elapsed from={started_at} to={ended_at} />
    </span>
  );
}

/** What it is doing, or why it ended badly. */
export function Doing({ subagent }: Props) {
  const { quiet, act, acted_at, ended_at, reason, status } = subagent;
  if (ended_at) return reason ? <span class="agent-doing">{reason}</span> : null;
  if (!quiet) {
    const doing = status === "running" && act ? act : labelOf(subagent);
    return <span class="agent-doing truncate">{doing}</span>;
  }
  const minutes = Math.floor((now.value - Date.parse(acted_at)) / 60_000);
  return (
    <span class="agent-doing" data-quiet>
      Quiet for {duration(minutes * 60)}. Last act: {act || "none yet"}
    </span>
  );
}
