/** The loaded part of a timeline. Each entry is its own signal, so a change redraws only that one. */

import { type Signal, signal } from "@preact/signals";
import type { Block, Delta, Entry } from "../api/types";

export class Entries {
  readonly list = signal<Signal<Entry>[]>([]);
  readonly hasEarlier = signal(false);
  private readonly byNumber = new Map<number, Signal<Entry>>();

  get first(): number | undefined {
    return this.list.value[0]?.peek().number;
  }

  get last(): Entry | undefined {
    return this.list.value.at(-1)?.value;
  }

  /** Takes the newest page in place of everything held. */
  reset(page: Entry[], hasEarlier: boolean): void {
    const kept = new Set(page.map((entry) => entry.number));
    for (const number of this.byNumber.keys()) if (!kept.has(number)) this.byNumber.delete(number);
    this.hasEarlier.value = hasEarlier;
    this.put(page, true);
  }

  prepend(page: Entry[], hasEarlier: boolean): void {
    this.hasEarlier.value = hasEarlier;
    this.put(page);
  }

  merge(changed: Entry[]): void {
    // An entry above the loaded part would hide the hole below it. Its page will bring it.
    const first = this.hasEarlier.value ? (this.first ?? 0) : 0;
    this.put(changed.filter((entry) => entry.number >= first));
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

  /** What the agent said in one run. */
  textOf(run: Entry["run"]): string {
    return this.list
      .peek()
      .map((entry) => entry.peek())
      .filter((entry) => entry.run === run && entry.kind === "reply" && !entry.superseded)
      .map((entry) => entry.text)
      .filter(Boolean)
      .join("\n\n");
  }

  private put(entries: Entry[], relist = false): void {
    const before = this.byNumber.size;
    for (const entry of entries) {
      const held = this.byNumber.get(entry.number);
      if (held) held.value = keepStreamedText(held.value, entry);
      else this.byNumber.set(entry.number, signal(entry));
    }
    if (!relist && this.byNumber.size === before) return;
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
