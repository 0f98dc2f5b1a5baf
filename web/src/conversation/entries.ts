/** The loaded part of a timeline. Each entry is its own signal, so a change redraws only that one. */

import { computed, type Signal, signal } from "@preact/signals";
import type { Block, Delta, Entry } from "../api/types";

export class Entries {
  readonly list = signal<Signal<Entry>[]>([]);
  readonly hasEarlier = signal(false);
  /** The latest finished summary or clear. The agent no longer has what is above it in full. */
  readonly boundary = computed(() =>
    this.latest(["summary", "clear"], (entry) => entry.status === "done"),
  );
  readonly lastTurnEnd = computed(() => this.latest(["outcome"], (entry) => !entry.command));
  private readonly byNumber = new Map<number, Signal<Entry>>();

  get first(): number | undefined {
    return this.list.value[0]?.peek().number;
  }

  get last(): Entry | undefined {
    return this.list.value.at(-1)?.value;
  }

  between(from: number, to: number): Signal<Entry>[] {
    return this.list.value.filter(
      (entry) => entry.peek().number >= from && entry.peek().number <= to,
    );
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
