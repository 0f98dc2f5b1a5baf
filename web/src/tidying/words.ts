/** Counts and work in flight, in words. */

import type { Schemas } from "../api/types";

export type Stakes = Schemas["Stakes"];

const list = new Intl.ListFormat("en-GB");

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Such as "1 running turn and 2 background tasks", or "" if all is quiet. */
export function inFlight({ runs, tasks, queued }: Stakes): string {
  const parts = [
    runs && count(runs, "running turn"),
    tasks && count(tasks, "background task"),
    queued && `${count(queued, "message")} in Up next`,
  ];
  return list.format(parts.filter((part) => part !== 0).map(String));
}
