/** How long a task has run, or ran. It ticks by itself, so that nothing around it is redrawn. */

import type { Task } from "../api/types";
import { now } from "../time";

export function Elapsed({ task: { started_at, ended_at } }: { task: Task }) {
  const end = ended_at ? Date.parse(ended_at) : now.value;
  return <>{duration((end - Date.parse(started_at)) / 1000)}</>;
}

export function duration(seconds: number): string {
  const whole = Math.max(Math.round(seconds), 0);
  const minutes = Math.floor(whole / 60);
  if (minutes >= 60) return pair(Math.floor(minutes / 60), "h", minutes % 60, "min");
  return minutes ? pair(minutes, "min", whole % 60, "s") : `${whole} s`;
}

function pair(large: number, unit: string, small: number, smallUnit: string): string {
  return small ? `${large} ${unit} ${small} ${smallUnit}` : `${large} ${unit}`;
}
