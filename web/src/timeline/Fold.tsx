/** A row that opens to its details. They are drawn only while it is open. */

import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export function Fold({ head, children }: { head: ComponentChildren; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <div class="fold">
      <button type="button" class="fold-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        {head}
        <ChevronRight class="fold-arrow" />
      </button>
      {open && <div class="fold-body">{children}</div>}
    </div>
  );
}
