/** A row that opens to its details. They are drawn only while it is open. */

import type { Signal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";

type Props = { open: Signal<boolean>; children: ComponentChildren };

export function Fold({ head, open, children }: Props & { head: ComponentChildren }) {
  return (
    <div class="fold">
      <FoldHead open={open}>{head}</FoldHead>
      {open.value && <div class="fold-body">{children}</div>}
    </div>
  );
}

export function FoldHead({ open, children }: Props) {
  const toggle = () => {
    open.value = !open.value;
  };
  return (
    <button type="button" class="fold-head" aria-expanded={open.value} onClick={toggle}>
      {children}
      <ChevronRight class="fold-arrow" />
    </button>
  );
}
