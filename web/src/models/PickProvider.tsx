/** The guide's first step: the presets, and the way that needs no key. */

import { Badge } from "../ui/Notice";
import { LocalCard } from "./LocalCard";
import { Mark } from "./Mark";
import { presets } from "./state";
import type { Preset } from "./types";

type Props = { onPick: (preset: Preset) => void; onLocalReady: (label: string) => void };

export function PickProvider({ onPick, onLocalReady }: Props) {
  const tiles = (hosted: boolean) =>
    presets.value
      .filter((preset) => preset.hosted === hosted)
      .map((preset) => (
        <button
          key={preset.id}
          type="button"
          class="card guide-tile"
          onClick={() => onPick(preset)}
        >
          <Mark of={preset.id} />
          <span class="models-text">
            <strong>{preset.name}</strong>
            {preset.key_found ? (
              <Badge tone="success">Key found</Badge>
            ) : (
              <small>{preset.summary}</small>
            )}
          </span>
        </button>
      ));

  return (
    <>
      <section class="models-section">
        <h2>With an API key</h2>
        <div class="guide-tiles">{tiles(true)}</div>
      </section>
      <section class="models-section">
        <h2>On a server of yours</h2>
        <div class="guide-tiles pairs">{tiles(false)}</div>
      </section>
      <section class="models-section">
        <h2>With no key at all</h2>
        <LocalCard onReady={onLocalReady} />
      </section>
    </>
  );
}
