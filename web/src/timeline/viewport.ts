/**
 * Where the reader is in a conversation, and which entries are drawn around that place.
 *
 * Only a stretch of the loaded entries is drawn. Coming back draws just what was on screen, and
 * the edges then widen it, so a switch costs the same however far back the reader has been.
 */

import { signal } from "@preact/signals";
import type { Conversation } from "../conversation/conversation";
import {
  offsetOf,
  type Place,
  placeIn,
  rowFor,
  rowsOf,
  type Stretch,
  stretchNear,
} from "./geometry";

const NEAR_END_PX = 24;
const STEP = 20;
const MOST_ROWS = 150;
/** Well past the edges' look-ahead, or they would draw again what has just been dropped. */
const KEPT_PX = 2400;
const RESTORED_PX = 100;
const EVERYTHING: Stretch = { from: 0, to: Infinity };

const viewports = new WeakMap<Conversation, Viewport>();

export function viewportOf(conversation: Conversation): Viewport {
  const viewport = viewports.get(conversation) ?? new Viewport(conversation);
  viewports.set(conversation, viewport);
  return viewport;
}

export class Viewport {
  readonly drawn = signal(EVERYTHING);
  /** Whether the reader has left the end, which is otherwise kept in view as it grows. */
  readonly away = signal(false);
  box: HTMLElement | null = null;

  private place: Place | null = null;
  private onScreen = EVERYTHING;
  private lastTop = 0;
  private opening = false;

  constructor(private readonly conversation: Conversation) {}

  /** Puts the reader back where they were, and follows them until the result is called. */
  attach(box: HTMLElement): () => void {
    this.box = box;
    this.restore(box);
    const observer = new ResizeObserver(() => this.resized(box));
    for (const element of [box, ...box.children]) observer.observe(element);
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    box.addEventListener("scroll", () => this.scrolled(box), options);
    box.addEventListener("click", (event) => this.clicked(event), { ...options, capture: true });
    return () => {
      observer.disconnect();
      listening.abort();
      this.box = null;
      this.drawn.value = this.onScreen;
    };
  }

  jumpToEnd(): void {
    const last = this.conversation.entries.last?.number ?? 0;
    this.away.value = false;
    if (this.drawn.value.to < Infinity) this.drawn.value = { from: last - STEP, to: Infinity };
    this.afterRedraw((box) => this.restore(box));
  }

  /** Draws around a loaded entry, and brings what `aim` picks in its row near the top. */
  show(entry: number, aim: (row: HTMLElement) => Range | HTMLElement): void {
    this.away.value = true;
    this.drawn.value = { from: entry - STEP, to: this.stepAfter(entry) };
    this.afterRedraw((box) => {
      const row = rowFor(box, entry);
      if (!row) return;
      const { top } = aim(row).getBoundingClientRect();
      box.scrollBy(0, top - box.getBoundingClientRect().top - box.clientHeight / 4);
      box.focus({ preventScroll: true });
      this.scrolled(box);
    });
  }

  /** The number of the first entry that is drawn, or 0. */
  get first(): number {
    const { from, to } = this.drawn.value;
    return this.conversation.entries.between(from, to)[0]?.peek().number ?? 0;
  }

  drawEarlier(): void {
    this.draw({ from: this.first - STEP, to: this.drawn.value.to });
  }

  drawLater(): void {
    const { from, to } = this.drawn.value;
    this.draw({ from, to: this.stepAfter(to) });
  }

  /** Browsers anchor the scroll position themselves, but not at the very top, and not all do. */
  draw(stretch: Stretch): void {
    const place = this.box && placeIn(this.box);
    const hadFocus = this.box?.contains(document.activeElement);
    this.drawn.value = stretch;
    this.afterRedraw((box) => {
      if (place) this.moveTo(box, place);
      if (hadFocus && !box.contains(document.activeElement)) box.focus({ preventScroll: true });
    });
  }

  private stepAfter(entry: number): number {
    const { entries } = this.conversation;
    const reached = entries.reach(entry, entry + STEP);
    return reached < (entries.last?.number ?? 0) ? reached : Infinity;
  }

  /** Preact has queued its redraw by now, so this runs after it and before the next paint. */
  private afterRedraw(action: (box: HTMLElement) => void): void {
    queueMicrotask(() => this.box && action(this.box));
  }

  private restore(box: HTMLElement): void {
    if (this.away.value && this.place) this.moveTo(box, this.place);
    else box.scrollTop = box.scrollHeight;
    this.lastTop = box.scrollTop;
  }

  private moveTo(box: HTMLElement, { entry, offset }: Place): void {
    const drift = (offsetOf(box, entry) ?? offset) - offset;
    if (Math.abs(drift) >= 0.5) box.scrollBy(0, drift);
    this.lastTop = box.scrollTop;
  }

  private isAtEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
    return (
      this.drawn.value.to === Infinity && scrollHeight - scrollTop - clientHeight < NEAR_END_PX
    );
  }

  private noticeLeaving(box: HTMLElement): void {
    // Growth also takes the end out of view, so only moving up counts as leaving it.
    if (this.isAtEnd(box)) this.away.value = false;
    else if (box.scrollTop < this.lastTop) this.away.value = true;
    this.lastTop = box.scrollTop;
  }

  private scrolled(box: HTMLElement): void {
    this.noticeLeaving(box);
    this.remember(box);
    if (rowsOf(box).length <= MOST_ROWS) return;
    const drawn = this.drawn.value;
    const near = stretchNear(box, KEPT_PX, drawn);
    if (near.from !== drawn.from || near.to !== drawn.to) this.draw(near);
  }

  private resized(box: HTMLElement): void {
    this.noticeLeaving(box); // The scroll event for a move in this frame may not have fired yet.
    // A row that the person has just opened stays under their pointer.
    if (this.opening && !this.isAtEnd(box)) this.away.value = true;
    if (!this.away.value) this.restore(box);
    this.opening = false;
    this.remember(box);
  }

  private clicked({ target }: Event): void {
    this.opening = !!(target as Element).closest('.fold-head[aria-expanded="false"]');
  }

  private remember(box: HTMLElement): void {
    this.place = placeIn(box);
    this.onScreen = stretchNear(box, RESTORED_PX, this.drawn.value);
  }
}
