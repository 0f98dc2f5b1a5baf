/** A schedule as the form holds it, as the API does, and in words. Common ones hide their cron. */

import type { Schemas } from "../api/types";

export type Automation = Schemas["Automation"];
export type Firing = Schemas["Firing"];

export const REPEATS = {
  daily: "Every day",
  weekdays: "Every weekday",
  weekly: "Every week",
  monthly: "Every month",
  interval: "At an interval",
  once: "Once",
  cron: "Custom (cron)",
  webhook: "When a webhook arrives",
};
export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
export const UNITS = { minute: 1, hour: 60, day: 1440 };

export type Plan = {
  repeat: keyof typeof REPEATS;
  time: string;
  weekday: string;
  /** Of the month. "L" is the last. */
  day: string;
  count: string;
  unit: keyof typeof UNITS;
  at: string;
  cron: string;
  zone: string;
};

export function newPlan(zone: string): Plan {
  const times = { time: "09:00", weekday: "1", day: "1", at: "", cron: "0 9 * * 1-5" };
  return { repeat: "daily", count: "1", unit: "hour", zone, ...times };
}

export function planOf({ trigger, cron = "", every_minutes, at, time_zone }: Automation): Plan {
  const plan: Plan = { ...newPlan(time_zone), repeat: trigger };
  if (every_minutes) {
    const unit =
      every_minutes % UNITS.day ? (every_minutes % UNITS.hour ? "minute" : "hour") : "day";
    return { ...plan, unit, count: String(every_minutes / UNITS[unit]) };
  }
  // Swedish dates have the form that a date field takes.
  if (at)
    plan.at = new Date(at)
      .toLocaleString("sv", { timeZone: time_zone })
      .slice(0, 16)
      .replace(" ", "T");
  if (!cron) return plan;
  const common = cron.match(/^(\d+) (\d+) (?:\* \* (\*|1-5|[0-6])|([1-9]|1\d|2[0-8]|L) \* \*)$/);
  if (!common) return { ...plan, cron };
  const [, minute = "", hour = "", weekday = "", day] = common;
  const timed = { ...plan, cron, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  if (day) return { ...timed, repeat: "monthly", day };
  if (weekday === "*") return { ...timed, repeat: "daily" };
  return weekday === "1-5"
    ? { ...timed, repeat: "weekdays" }
    : { ...timed, repeat: "weekly", weekday };
}

export function fieldsOf({ repeat, time, weekday, day, count, unit, at, cron, zone }: Plan) {
  const shared = { trigger: repeat, time_zone: zone };
  if (repeat === "webhook") return shared;
  if (repeat === "cron") return { ...shared, cron };
  if (repeat === "once") return { ...shared, at: at || null };
  if (repeat === "interval") return { ...shared, every_minutes: Math.round(+count * UNITS[unit]) };
  const days = {
    daily: "* * *",
    weekdays: "* * 1-5",
    weekly: `* * ${weekday}`,
    monthly: `${day} * *`,
  };
  const [hour = 0, minute = 0] = time.split(":").map(Number);
  return { ...shared, trigger: "cron", cron: `${minute} ${hour} ${days[repeat]}` };
}

export function zoneName(zone: string): string {
  return zone.replaceAll("_", " ");
}

export function moment(time: string, timeZone: string): string {
  const year = new Date(time).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const date = { weekday: "short", day: "numeric", month: "short", year } as const;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone } as const;
  return new Date(time).toLocaleString(undefined, { ...date, ...clock });
}

export function inWords(automation: Automation): string {
  const { repeat, time, weekday, day, count, unit, cron, zone } = planOf(automation);
  if (repeat === "webhook") return REPEATS.webhook;
  if (repeat === "interval") return count === "1" ? `Every ${unit}` : `Every ${count} ${unit}s`;
  const words = {
    daily: `Every day at ${time}`,
    weekdays: `Every weekday at ${time}`,
    weekly: `Every ${WEEKDAYS[+weekday]} at ${time}`,
    monthly: `On ${day === "L" ? "the last day" : `day ${day}`} of every month at ${time}`,
    once: `Once, on ${automation.at && moment(automation.at, zone)}`,
    cron: `Cron ${cron}`,
  };
  return `${words[repeat]} (${zoneName(zone)})`;
}
