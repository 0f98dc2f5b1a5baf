/** Picks when an automation fires, and shows the times that the server makes of that. */

import { useEffect, useState } from "preact/hooks";
import { api, explain } from "../api/client";
import type { Schemas } from "../api/types";
import { SelectField, TextField } from "../ui/Field";
import { fieldsOf, moment, type Plan, REPEATS, UNITS, WEEKDAYS, zoneName } from "./schedule";

const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];
const DAYS = Array.from({ length: 28 }, (_, index) => String(index + 1));
const PAUSE_MS = 250;

/** `known` are the next times of a schedule that is neither changed nor paused. */
type Props = { plan: Plan; known?: string[]; onPlan: (plan: Plan) => void };

function options(pairs: [string, string][]) {
  return pairs.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function ScheduleFields({ plan, known, onPlan }: Props) {
  const { repeat } = plan;
  const bind = (name: keyof Plan) => ({
    value: plan[name],
    onValue: (value: string) => onPlan({ ...plan, [name]: value }),
  });
  return (
    <>
      <div class="automation-fields">
        <SelectField label="When" {...bind("repeat")}>
          {options(Object.entries(REPEATS))}
        </SelectField>
        {repeat === "weekly" && (
          <SelectField label="Day" {...bind("weekday")}>
            {options(Object.entries(WEEKDAYS))}
          </SelectField>
        )}
        {repeat === "monthly" && (
          <SelectField label="Day" {...bind("day")}>
            {options(DAYS.map((day) => [day, day]))}
            <option value="L">The last</option>
          </SelectField>
        )}
        {["daily", "weekdays", "weekly", "monthly"].includes(repeat) && (
          <TextField label="Time" type="time" required {...bind("time")} />
        )}
        {repeat === "interval" && (
          <>
            <TextField label="Every" type="number" min={1} required {...bind("count")} />
            <SelectField label="Unit" {...bind("unit")}>
              {options(Object.keys(UNITS).map((unit) => [unit, `${unit}s`]))}
            </SelectField>
          </>
        )}
        {repeat === "once" && (
          <TextField label="Date and time" type="datetime-local" required {...bind("at")} />
        )}
        {repeat === "cron" && (
          <TextField label="Cron expression" required spellcheck={false} {...bind("cron")} />
        )}
        {repeat !== "webhook" && repeat !== "interval" && (
          <SelectField label="Time zone" {...bind("zone")}>
            {options([...new Set([...ZONES, plan.zone])].map((zone) => [zone, zoneName(zone)]))}
          </SelectField>
        )}
      </div>
      {repeat === "webhook" ? (
        <p class="automation-preview">
          Saving gives you an address and a secret for the other service. What that service sends
          reaches the agent as data, after your prompt.
        </p>
      ) : (
        <Preview plan={plan} known={known} />
      )}
    </>
  );
}

function Preview({ plan, known }: Omit<Props, "onPlan">) {
  const [answer, setAnswer] = useState({ times: [] as string[], zone: plan.zone, error: "" });
  useEffect(() => {
    let wanted = true;
    const show = (times: string[], error = "") =>
      wanted && setAnswer({ times, zone: plan.zone, error });
    const ask = () =>
      api.post<Schemas["NextTimes"]>("automations/preview/", fieldsOf(plan)).then(
        ({ next_times }) => show(next_times),
        (error) => show([], explain(error)),
      );
    const timer = setTimeout(() => (known ? show(known) : ask()), PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [plan]);
  const times = answer.times.slice(0, 3).map((time) => moment(time, answer.zone));
  return (
    <p class="automation-preview" role="status" data-invalid={!!answer.error}>
      {known?.length === 0
        ? "Its time has passed. Pick a later one to have it fire again."
        : answer.error || `Next: ${times.join(" · ") || "…"}`}
    </p>
  );
}
