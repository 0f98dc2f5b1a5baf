/** A button that opens a floating panel. The browser closes it on Esc or a click outside. */

import {
  autoUpdate,
  computePosition,
  flip,
  offset,
  type Placement,
  shift,
  size,
} from "@floating-ui/dom";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps } from "./Button";

export type PopoverProps = {
  /** Names the panel. */
  label: string;
  trigger: ButtonProps;
  placement?: Placement;
  children: ComponentChildren;
};

function keepBeside(anchor: Element, panel: HTMLElement, placement: Placement): () => void {
  const fit = size({
    padding: 8,
    apply: ({ availableHeight }) => panel.style.setProperty("--room", `${availableHeight}px`),
  });
  // More than `fit` leaves, or a panel that it has squashed would never be flipped.
  const middleware = [
    offset(6),
    flip({ padding: { top: 9, bottom: 9 } }),
    shift({ padding: 8 }),
    fit,
  ];
  return autoUpdate(anchor, panel, async () => {
    const { x, y } = await computePosition(anchor, panel, {
      placement,
      middleware,
      strategy: "fixed",
    });
    Object.assign(panel.style, { left: `${x}px`, top: `${y}px` });
  });
}

export function Popover({
  label,
  trigger,
  placement = "bottom-start",
  role = "dialog",
  children,
}: PopoverProps & { role?: "dialog" | "menu" }) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const anchor = panel.current?.previousElementSibling;
    if (open && anchor && panel.current) return keepBeside(anchor, panel.current, placement);
  }, [open, placement]);

  return (
    <>
      <Button
        variant="ghost"
        popovertarget={id}
        aria-haspopup={role}
        aria-expanded={open}
        {...trigger}
      />
      <div
        ref={panel}
        id={id}
        class="popover"
        popover="auto"
        onBeforeToggle={(event) => event.newState === "open" && setOpen(true)}
        // Emptied only after closing: the browser returns the focus only if it is still inside.
        onToggle={(event) => setOpen(event.newState === "open")}
        {...{ role, "aria-label": label }}
      >
        {open && children}
      </div>
    </>
  );
}
