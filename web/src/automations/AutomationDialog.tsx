/** Makes or edits an automation. A destination is "", `p/PROJECT` or `c/CONVERSATION`. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Permissions, Schemas, Workspace } from "../api/types";
import { PERMISSION_MODES } from "../chat/permissions";
import { projectsIn } from "../projects/projects";
import { browserTimeZone, me, models } from "../session";
import { FormDialog } from "../settings/dialogs";
import { useList } from "../settings/useList";
import { LongTextField, SelectField, TextField } from "../ui/Field";
import { ScheduleFields } from "./ScheduleFields";
import { type Automation, fieldsOf, newPlan, planOf } from "./schedule";

export type Saved = Automation & { secret?: string | null };
type Props = {
  workspace: Workspace;
  automation?: Automation;
  onSaved: (saved: Saved) => void;
  onClose: () => void;
};

function destinationOf(automation?: Automation): string {
  if (automation?.conversation) return `c/${automation.conversation}`;
  return automation?.project ? `p/${automation.project}` : "";
}

export function AutomationDialog({ workspace, automation, onSaved, onClose }: Props) {
  const [name, setName] = useState(automation?.name ?? "");
  const [prompt, setPrompt] = useState(automation?.prompt ?? "");
  const [first] = useState(() =>
    automation ? planOf(automation) : newPlan(me.value?.time_zone ?? browserTimeZone),
  );
  const [plan, setPlan] = useState(first);
  const [destination, setDestination] = useState(destinationOf(automation));
  const allowed = workspace.allowed_permissions;
  const [mode, setMode] = useState(
    automation?.permissions ?? (allowed.includes("ask") ? "ask" : "read_only"),
  );
  const [model, setModel] = useState(automation?.model ?? "");
  const untouched = automation && plan === first;

  async function save(): Promise<void> {
    const [kind, id] = destination.split("/");
    const place = { conversation: kind === "c" ? id : null, project: kind === "p" ? id : null };
    const schedule = untouched ? {} : fieldsOf(plan);
    const body = { name, prompt, permissions: mode, model, ...place, ...schedule };
    onSaved(
      await (automation
        ? api.patch<Saved>(`automations/${automation.id}/`, body)
        : api.post<Saved>("automations/", { workspace: workspace.id, ...body })),
    );
  }

  const modes = PERMISSION_MODES.filter(({ value }) => value === mode || allowed.includes(value));
  return (
    <FormDialog
      title={automation ? "Edit automation" : "New automation"}
      verb="Save"
      submit={save}
      onClose={onClose}
    >
      <TextField label="Name" required maxLength={100} value={name} onValue={setName} />
      <LongTextField
        label="Prompt"
        placeholder="Sum up yesterday’s news about our industry, with links."
        required
        dir="auto"
        value={prompt}
        onValue={setPrompt}
      />
      <ScheduleFields
        plan={plan}
        known={untouched && !automation.paused ? automation.next_times : undefined}
        onPlan={setPlan}
      />
      <Destination workspace={workspace.id} value={destination} onValue={setDestination} />
      <div class="automation-fields">
        <SelectField
          label="Permission mode"
          hint={modes.find(({ value }) => value === mode)?.hint}
          value={mode}
          onValue={(value) => setMode(value as Permissions)}
        >
          {modes.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
        <SelectField label="Model" value={model} onValue={setModel}>
          <option value="">The usual one</option>
          {models.value.map((each) => (
            <option key={each.name} value={each.name}>
              {each.label}
            </option>
          ))}
        </SelectField>
      </div>
    </FormDialog>
  );
}

type DestinationProps = { workspace: string; value: string; onValue: (value: string) => void };

function Destination({ workspace, value, onValue }: DestinationProps) {
  const { items } = useList<Schemas["Row"]>(`conversations/?workspace=${workspace}`);
  const fresh = projectsIn(workspace).map(({ id, name }) => [`p/${id}`, `A new one in ${name}`]);
  const fixed = items.map(({ id, title }) => [`c/${id}`, title || "Untitled"]);
  const [held] = useState(value);
  if (held && ![...fresh, ...fixed].some(([key]) => key === held))
    (held.startsWith("p") ? fresh : fixed).unshift([held, "The same as before"]);
  const option = ([key, label]: string[]) => (
    <option key={key} value={key}>
      {label}
    </option>
  );
  return (
    <SelectField label="Conversation" value={value} onValue={onValue}>
      <option value="">A new one each time</option>
      {fresh.map(option)}
      {fixed.length > 0 && <optgroup label="Always the same one">{fixed.map(option)}</optgroup>}
    </SelectField>
  );
}
