/** Sets of hosts, each with a switch. */

import type { Signal } from "@preact/signals";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { optimistically } from "../ui/optimistic";
import { Section } from "./Section";

type Preset = Schemas["NetworkPreset"];

export function Presets({ path, editable }: { path: string; editable: boolean }) {
  function flip(rows: Signal<Preset[]>, { id, enabled }: Preset): void {
    const change = { enabled: !enabled };
    const changed = rows.value.map((each) => (each.id === id ? { ...each, ...change } : each));
    void optimistically(rows, changed, () => api.patch(`${path}${id}/`, change));
  }

  return (
    <Section<Preset> title="Presets" about="A change takes effect at once." path={path}>
      {(rows) => (
        <ul class="card network-list">
          {rows.value.map((preset) => (
            <li key={preset.id}>
              <span>
                <strong>{preset.name}</strong>
                <small class="muted">{preset.hosts.join(", ")}</small>
              </span>
              <button
                type="button"
                role="switch"
                class="switch"
                aria-label={preset.name}
                aria-checked={preset.enabled}
                disabled={!editable}
                onClick={() => flip(rows, preset)}
              />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
