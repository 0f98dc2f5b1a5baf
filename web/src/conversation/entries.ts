/**
 * The loaded parts of a timeline, which after a jump have holes between them.
 *
 * Each entry is its own signal, so a change redraws only that one.
 */

import { computed, type Signal, signal } from "@preact/signals";
import type { Block, Delta, Entry } from "../api/types";

export class Entries {
  readonly list = signal<Signal<Entry>[]>([]);
  /** The latest finished summary or clear. The agent no longer has what is above it in full. */
  readonly boundary = computed(() =>
    this.latest(["summary", "clear"], (entry) => entry.status === "done"),
  );
  readonly lastTurnEnd = computed(() => this.latest(["outcome"], (entry) => !entry.command));
  private readonly byNumber = new Map<number, Signal<Entry>>();

  get last(): Entry | undefined {
    return this.list.value.at(-1)?.value;
  }

  get(number: number): Signal<Entry> | undefined {
    return this.list.value.length ? this.byNumber.get(number) : undefined;
  }

  /** The entries that lead up to `to` without a hole, from no earlier than `from`. */
  between(from: number, to: number): Signal<Entry>[] {
    const found = [];
    let at = Math.min(to, this.list.value.at(-1)?.peek().number ?? 0);
    for (let entry = this.get(at); entry && at >= from; entry = this.get(--at)) found.push(entry);
    return found.reverse();
  }

  /** The last entry, up to `most`, that follows `from` without a hole. */
  reach(from: number, most: number): number {
    let at = from;
    while (at < most && this.byNumber.has(at + 1)) at++;
    return at;
  }

  /** Takes the newest page in place of everything held. */
  reset(page: Entry[]): void {
    const kept = new Set(page.map((entry) => entry.number));
    for (const number of this.byNumber.keys()) if (!kept.has(number)) this.byNumber.delete(number);
    this.put(page, true);
  }

  /** Adds a page. What is held already is kept current by events, and may be newer. */
  fill(page: Entry[]): void {
    this.put(page.filter((entry) => !this.byNumber.has(entry.number)));
  }

  merge(changed: Entry[]): void {
    this.put(changed);
  }

  /** Adds streamed text. Returns false if something before it is missing. */
  append({ entry: number, block: index, kind, name, offset, text }: Delta): boolean {
    const entry = this.byNumber.get(number);
    if (!entry) return false;
    if (entry.value.status !== "streaming") return true;
    const blocks = [...entry.value.blocks];
    const held = blocks[index]?.text ?? "";
    if (offset > held.length) return false;
    while (blocks.length < index) blocks.push({ type: "text", name: "", text: "" });
    blocks[index] = {
      type: kind,
      name: name || (blocks[index]?.name ?? ""),
      text: held + text.slice(held.length - offset),
    };
    entry.value = { ...entry.value, blocks };
    return true;
  }

  /** What the agent said in the turn that an outcome ends. In a fork, no run id tells that. */
  textOf({ number, run, replaced_by }: Entry): string {
    const texts: string[] = [];
    for (let at = number - 1; ; at--) {
      const entry = this.byNumber.get(at)?.peek();
      if (!entry || entry.kind === "outcome" || entry.run !== run) return texts.join("\n\n");
      const stands = replaced_by ? entry.replaced_by === replaced_by : !entry.superseded;
      if (entry.kind === "reply" && stands && entry.text) texts.unshift(entry.text);
    }
  }

  /** The number of the last such entry, or 0. It does not subscribe to entries of other kinds. */
  private latest(kinds: Entry["kind"][], test: (entry: Entry) => boolean): number {
    const found = this.list.value.findLast(
      (each) => kinds.includes(each.peek().kind) && !each.value.superseded && test(each.value),
    );
    return found?.peek().number ?? 0;
  }

  private put(entries: Entry[], relist = false): void {
    for (const entry of entries) {
      const held = this.byNumber.get(entry.number);
      // The list changes when an entry is new, or moves under an earlier version's heading.
      if (!held || held.value.replaced_by !== entry.replaced_by) relist = true;
      if (held) held.value = keepStreamedText(held.value, entry);
      else this.byNumber.set(entry.number, signal(entry));
    }
    if (!relist) return;
    this.list.value = [...this.byNumber].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  }
}

/** The server saves streaming text only now and then, so deltas may have brought more. */
function keepStreamedText(held: Entry, saved: Entry): Entry {
  if (saved.status !== "streaming") return saved;
  const longer = (block: Block, index: number) => {
    const mine = held.blocks[index];
    return mine && mine.text.length > block.text.length ? mine : block;
  };
  return {
    ...saved,
    blocks: [...saved.blocks.map(longer), ...held.blocks.slice(saved.blocks.length)],
  };
}
