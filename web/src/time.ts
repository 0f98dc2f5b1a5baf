/** The time as a signal, and times in words. */

import { computed, signal } from "@preact/signals";

export const now = signal(Date.now());
setInterval(() => {
  now.value = Date.now();
}, 1000);

/** For readers that need not be redrawn every second. */
export const thisMinute = computed(() => now.value - (now.value % 60_000));

const UNITS = [
  ["year", 365 * 24 * 60],
  ["month", 30 * 24 * 60],
  ["day", 24 * 60],
  ["hour", 60],
  ["minute", 1],
] as const;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "medium" });

export function ago(time: string): string {
  const minutes = (thisMinute.value - Date.parse(time)) / 60_000;
  const unit = UNITS.find(([, size]) => minutes >= size);
  return unit ? relative.format(-Math.floor(minutes / unit[1]), unit[0]) : "just now";
}

export function inFull(time: string): string {
  return full.format(new Date(time));
}

/** Midnight, `daysAgo` days back, in the reader's time zone. */
export function midnight(daysAgo: number): number {
  const day = new Date(thisMinute.value);
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() - daysAgo).getTime();
}
