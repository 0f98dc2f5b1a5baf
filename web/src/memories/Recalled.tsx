/** The memories that the agent was given for a reply. */

import type { Signal } from "@preact/signals";
import { Brain } from "lucide-preact";
import type { Entry } from "../api/types";
import { Fold } from "../timeline/Fold";
import "./recalled.css";

export function Recalled({ memories, open }: Pick<Entry, "memories"> & { open: Signal<boolean> }) {
  const { length } = memories;
  const head = (
    <>
      <span class="fold-icon">
        <Brain />
      </span>
      <span class="fold-label">Recalled {length > 1 ? `${length} memories` : "a memory"}</span>
    </>
  );
  return (
    <Fold head={head} open={open}>
      <dl class="tool-details recalled">
        {memories.map(({ id, scope, text }) => (
          <div key={id}>
            <dt>{scope}</dt>
            <dd dir="auto">{text}</dd>
          </div>
        ))}
      </dl>
      <a class="recalled-link" href="/settings/memory">
        Manage memories
      </a>
    </Fold>
  );
}
