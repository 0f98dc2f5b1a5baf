/** The panel's edge, which is dragged or moved with the arrow keys. The browser keeps the width. */

import type { TargetedPointerEvent } from "preact";
import { remembered } from "../remembered";

const NARROWEST = 320;
/** What the chat keeps, as in panel.css. */
const CHAT = 360;
const STEPS: Record<string, number> = { ArrowLeft: 32, ArrowRight: -32 };

export const width = remembered<string>("panel width", "480");

export function Resizer() {
  const resize = (handle: HTMLElement, by: number) => {
    const now = handle.parentElement?.offsetWidth ?? 0;
    const widest = now + (document.querySelector("main")?.offsetWidth ?? 0) - CHAT;
    width.value = String(Math.round(Math.max(NARROWEST, Math.min(widest, now + by))));
  };
  const drag = ({
    currentTarget: handle,
    pointerId,
    clientX,
  }: TargetedPointerEvent<HTMLElement>) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, right } = handle.getBoundingClientRect();
    resize(handle, (left + right) / 2 - clientX);
  };
  return (
    <hr
      class="panel-resizer"
      tabIndex={0}
      aria-label="Panel width"
      aria-orientation="vertical"
      aria-valuemin={NARROWEST}
      aria-valuemax={Math.max(innerWidth - CHAT, Number(width.value))}
      aria-valuenow={Number(width.value)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={({ currentTarget, key }) => STEPS[key] && resize(currentTarget, STEPS[key])}
    />
  );
}
