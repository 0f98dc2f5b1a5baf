/** Drags a card to another column: by any part of it with a mouse, and by its grip with a finger. */

import { signal } from "@preact/signals";
import type { Status } from "./statuses";

const SLACK = 5; // Pixels that a click may slip.
const EDGE = 48; // Held this near to a side, the board scrolls.
const SCROLL_STEP = 10;

/** The column under the card that is being dragged. */
export const target = signal<Status | null>(null);

export function drag(card: HTMLElement, start: PointerEvent, drop: (to: Status) => void): void {
  const board = card.closest(".board") as HTMLElement;
  const ended = new AbortController();
  const listening = { signal: ended.signal, capture: true };
  let at = start;
  let ghost: HTMLElement | null = null;

  function follow(): void {
    if (!ghost || ended.signal.aborted) return;
    const { clientX: x, clientY: y } = at;
    const { left, right } = board.getBoundingClientRect();
    board.scrollLeft += SCROLL_STEP * (Number(x > right - EDGE) - Number(x < left + EDGE));
    ghost.style.translate = `${x - start.clientX}px ${y - start.clientY}px`;
    const column = document.elementFromPoint(x, y)?.closest<HTMLElement>(".board-column");
    target.value = (column?.dataset.column as Status | undefined) ?? null;
    requestAnimationFrame(follow);
  }

  function moved(event: PointerEvent): void {
    if (event.pointerId !== start.pointerId) return;
    at = event;
    if (ghost || Math.hypot(at.clientX - start.clientX, at.clientY - start.clientY) < SLACK) return;
    ghost = lift(card);
    board.dataset.dragging = card.dataset.lifted = "";
    board.setPointerCapture(start.pointerId); // The click that ends it then opens nothing.
    follow();
  }

  function end(): void {
    ended.abort();
    ghost?.remove();
    delete board.dataset.dragging;
    delete card.dataset.lifted;
    target.value = null;
  }

  function released(event: PointerEvent): void {
    moved(event);
    follow();
    const to = target.value;
    end();
    if (to) drop(to);
  }

  addEventListener("pointermove", moved, listening);
  addEventListener("pointerup", released, listening);
  addEventListener("pointercancel", end, listening);
  addEventListener("keydown", (event) => event.key === "Escape" && end(), listening);
}

/** A copy follows the pointer, since a column clips what leaves it. */
function lift(card: HTMLElement): HTMLElement {
  const ghost = card.cloneNode(true) as HTMLElement;
  const { left, top, width } = card.getBoundingClientRect();
  ghost.inert = true;
  ghost.classList.add("board-ghost");
  Object.assign(ghost.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
  return document.body.appendChild(ghost);
}
