/** All that the browser holds about one conversation. A new chat is one that has no id yet. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import { newKey } from "../api/client";
import type { Attachment, Effort, Permissions, State } from "../api/types";
import { Entries } from "./entries";
import { Outbox } from "./outbox";

export type Head = Omit<State, "entries" | "reset" | "earlier">;
export type Choices = { model?: string; effort?: Effort; permissions?: Permissions };
export type Edit = {
  row: string;
  text: string;
  skills?: string[];
  changed?: boolean;
  saving?: boolean;
};
export type Upload = {
  key: string;
  name: string;
  progress: Signal<number>;
  cancel: AbortController;
  refusal?: string;
};

export class Conversation {
  /** Stays the same when a new chat gets its id. */
  readonly key = newKey();
  readonly id = signal<string | null>(null);
  /** Null until the server has answered. */
  readonly head = signal<Head | null>(null);
  readonly run = computed(() => this.head.value?.run ?? null);
  readonly gone = signal(false);
  readonly entries = new Entries();
  readonly outbox = new Outbox();

  readonly draft = signal("");
  readonly files = signal<Attachment[]>([]);
  readonly skills = signal<string[]>([]);
  /** Files on their way into the draft, and those that were refused. */
  readonly uploads = signal<Upload[]>([]);
  /** The draft's files may go into the sandbox of an open project. */
  readonly copyFiles = signal(false);
  /** The row of Up next that the composer shows in place of the draft. */
  readonly edit = signal<Edit | null>(null);
  /** What was picked here, over what the server has. */
  readonly choices = signal<Choices>({});
  /** Why the last message came back to the composer. */
  readonly refusal = signal("");
  /** The run that this tab has asked to stop. */
  readonly stopAsked = signal<string | null>(null);
  readonly stopping = computed(() => {
    const run = this.run.value;
    return !!run && (run.status === "stopping" || run.id === this.stopAsked.value);
  });

  private readonly views = new Map<string, Signal<unknown>>();

  constructor(readonly startsIn: string | null) {}

  /** The last change held, which a request for later ones names. */
  get seq(): number | null {
    return this.head.peek()?.seq ?? null;
  }

  /** State that outlives what draws it: an open row, an edit, a half-answered card. */
  kept<T>(name: string, initial: T): Signal<T> {
    if (!this.views.has(name)) this.views.set(name, signal(initial));
    return this.views.get(name) as Signal<T>;
  }

  /** Takes in a snapshot or a change. The server leaves none out, but a poll may arrive late. */
  apply({ entries, reset, earlier: _, ...head }: State): void {
    if (head.seq < (this.seq ?? 0)) return;
    const missed = reset && head.seq !== this.seq;
    batch(() => {
      this.head.value = head;
      this.gone.value = false;
      if (missed) this.entries.reset(entries);
      else this.entries.merge(entries);
      for (const { id, text } of head.queue) this.outbox.arrived(id, text);
      for (const { message, text } of entries) if (message) this.outbox.arrived(message, text);
    });
  }
}
