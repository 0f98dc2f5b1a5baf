/** The composer's choices: permission mode, model and effort. */

import { ChevronDown, type LucideIcon } from "lucide-preact";
import type { Effort, Model } from "../api/types";
import { setPermissions } from "../conversation/commands";
import type { Choices, Conversation } from "../conversation/conversation";
import { workspace } from "../conversation/open";
import { tokens } from "../models/format";
import { models } from "../session";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { PERMISSION_MODES } from "./permissions";

type Props = { conversation: Conversation };
type Option<T> = { value: T; label: string; hint?: string; icon?: LucideIcon };

const EFFORTS: Option<Effort>[] = [
  { value: "off", label: "Off", hint: "Answers without thinking first" },
  { value: "low", label: "Low" },
  { value: "medium", label: "Medium" },
  { value: "high", label: "High" },
  { value: "max", label: "Max", hint: "Slowest, for the hardest problems" },
];

function choose({ choices }: Conversation, choice: Choices): void {
  choices.value = { ...choices.value, ...choice };
}

export function selectedModel({ choices, head }: Conversation): Model | undefined {
  const wanted = choices.value.model ?? head.value?.model;
  const all = models.value;
  return all.find(({ name }) => name === wanted) ?? all.find((each) => each.default) ?? all[0];
}

export function openPicker(name: "Model" | "Effort"): void {
  document.getElementById(`picker-${name}`)?.click();
}

export function PermissionsPicker({ conversation }: Props) {
  const allowed = PERMISSION_MODES.filter(({ value }) =>
    workspace.value?.allowed_permissions.includes(value),
  );
  const wanted =
    conversation.head.value?.permissions ?? conversation.choices.value.permissions ?? "ask";
  return (
    <Picker
      name="Permissions"
      options={allowed}
      current={allowed.find(({ value }) => value === wanted) ?? allowed.at(-1)}
      onPick={(mode) => setPermissions(conversation, mode)}
    />
  );
}

export function ModelPicker({ conversation }: Props) {
  const options = models.value.map((model) => ({
    value: model.name,
    label: model.label,
    hint: `${tokens(model.window)} of memory`,
  }));
  const current = options.find(({ value }) => value === selectedModel(conversation)?.name);
  return (
    <Picker
      name="Model"
      options={options}
      current={current}
      onPick={(model) => choose(conversation, { model })}
    />
  );
}

export function EffortPicker({ conversation }: Props) {
  const wanted = conversation.choices.value.effort ?? conversation.head.value?.effort ?? "medium";
  return (
    <Picker
      name="Effort"
      options={EFFORTS}
      current={EFFORTS.find(({ value }) => value === wanted)}
      onPick={(effort) => choose(conversation, { effort })}
    />
  );
}

type PickerProps<T> = {
  name: string;
  options: Option<T>[];
  current?: Option<T>;
  onPick: (value: T) => void;
};

function Picker<T extends string>({ name, options, current, onPick }: PickerProps<T>) {
  if (!current) return null;
  const face = (
    <>
      <span class="truncate">{current.label}</span>
      <ChevronDown />
    </>
  );
  const trigger = {
    id: `picker-${name}`,
    small: true,
    class: "picker",
    icon: current.icon,
    children: face,
    title: name,
    "aria-label": `${name}: ${current.label}`,
  };
  return (
    <Menu label={name} placement="top" trigger={trigger}>
      <MenuGroup label={name}>
        {options.map(({ value, label, hint, icon }) => (
          <MenuItem
            key={value}
            icon={icon}
            hint={hint}
            checked={value === current.value}
            onSelect={() => onPick(value)}
          >
            {label}
          </MenuItem>
        ))}
      </MenuGroup>
    </Menu>
  );
}
