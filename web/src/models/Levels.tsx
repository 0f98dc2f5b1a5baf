/** Which models a subagent runs on when the agent asks for a level. */

import { api } from "../api/client";
import { optimistically } from "../ui/optimistic";
import { siteModels } from "./state";
import type { SiteModel } from "./types";

type Level = SiteModel["levels"][number];

const LEVELS: [Level, string][] = [
  ["easy", "Easy"],
  ["normal", "Normal"],
  ["hard", "Hard"],
];

function toggle(model: SiteModel, level: Level): void {
  const others = model.levels.filter((each) => each !== level);
  const levels = model.levels.includes(level) ? others : [...others, level];
  const changed = siteModels.value.map((each) => (each === model ? { ...each, levels } : each));
  void optimistically(siteModels, changed, () => api.patch(`site/models/${model.id}/`, { levels }));
}

export function Levels() {
  return (
    <section class="models-section">
      <h2>Subagent levels</h2>
      <div class="card models-levels">
        <p>
          The agent can ask for a subagent by how hard its job is. Where a level has several models,
          the default or else the oldest is used, unless its provider is to be avoided.
        </p>
        <table aria-label="Subagent levels">
          <thead>
            <tr>
              <th scope="col">Model</th>
              {LEVELS.map(([level, label]) => (
                <th key={level} scope="col">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {siteModels.value.map((model) => (
              <tr key={model.id}>
                <th scope="row">{model.label}</th>
                {LEVELS.map(([level, label]) => (
                  <td key={level}>
                    <input
                      type="checkbox"
                      aria-label={`${label}: ${model.label}`}
                      checked={model.levels.includes(level)}
                      onChange={() => toggle(model, level)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
