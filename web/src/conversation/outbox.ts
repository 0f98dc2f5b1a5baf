/** Messages on their way to the server, shown until its own copy takes their place. */

import { batch, signal } from "@preact/signals";
import type { Attachment } from "../api/types";
import type { Choices } from "./conversation";

export type Outgoing = {
  /** Its Idempotency-Key. */
  key: string;
  text: string;
  steer: boolean;
  files?: Attachment[];
  copyFiles?: boolean;
  skills?: string[];
  /** The address that was in Preview. */
  page?: string;
  /** As they were when it was sent: a repeat must be the very same request. */
  choices: Choices;
  /** Where a first message starts its conversation. */
  project?: string;
  sentAt: number;
  /** A bubble in the timeline, a row of Up next, or nothing. */
  shows: "bubble" | "row" | null;
  /** Known once the server has accepted it. */
  id?: string;
};

export class Outbox {
  /** Those that are on screen. */
  readonly messages = signal<Outgoing[]>([]);
  /** Those that the server is not known to have. */
  readonly unacknowledged = signal<Outgoing[]>([]);
  /** It went back to the composer, but the server may have it after all. */
  readonly doubtful = signal<Outgoing | null>(null);
  private readonly seen = new Set<string>();
  private sending = Promise.resolve();

  /** Shows a message, and delivers it after those before it. `deliver` must not throw. */
  add(message: Outgoing, deliver: () => Promise<void>): void {
    if (message.shows) this.messages.value = [...this.messages.value, message];
    this.unacknowledged.value = [...this.unacknowledged.value, message];
    this.sending = this.sending.then(deliver);
  }

  accepted(message: Outgoing, id: string): void {
    message.id = id;
    if (this.seen.has(id)) this.remove(message);
    else this.unacknowledged.value = without(this.unacknowledged.value, message);
  }

  /** The server's copy may outrun the answer that names its id; then only the text can match. */
  arrived(id: string, text: string): void {
    if (this.seen.has(id)) return;
    this.seen.add(id);
    const message = this.messages.value.find((each) =>
      each.id ? each.id === id : each.text === text,
    );
    if (message) this.remove(message);
  }

  /** Returns whether it was still unacknowledged. */
  remove(message: Outgoing): boolean {
    const before = this.unacknowledged.value;
    batch(() => {
      this.messages.value = without(this.messages.value, message);
      this.unacknowledged.value = without(before, message);
    });
    return before.includes(message);
  }
}

function without(messages: Outgoing[], message: Outgoing): Outgoing[] {
  return messages.filter((each) => each !== message);
}
