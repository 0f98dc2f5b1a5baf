/** How long a command has run, or ran. It ticks by itself, so that nothing around it is redrawn. */

import { now } from "../time";

export function Elapsed({ from, to }: { from: string; to?: string | null }) {
  const end = to ? Date.parse(to) : now.value;
  return <>{duration((end - Date.parse(from)) / 1000)}</>;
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
