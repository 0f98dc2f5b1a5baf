/** Messages that are on screen already, until the server's own copy takes their place. */

import { signal } from "@preact/signals";
import { newKey } from "../api/client";

export type Outgoing = {
  /** Its Idempotency-Key. */
  key: string;
  text: string;
  /** It was sent during a run, so it is drawn in Up next. */
  waits: boolean;
  /** Known once the server has accepted it. */
  id?: string;
};

export class Outbox {
  readonly messages = signal<Outgoing[]>([]);
  private readonly seen = new Set<string>();
  private doubtful?: Outgoing;
  private sending = Promise.resolve();

  /** Shows a message, and delivers it after those before it. `deliver` must not throw. */
  add(text: string, waits: boolean, deliver: (message: Outgoing) => Promise<void>): void {
    const key = this.doubtful?.text === text ? this.doubtful.key : newKey();
    const message = { key, text, waits };
    this.doubtful = undefined;
    this.messages.value = [...this.messages.value, message];
    this.sending = this.sending.then(() => deliver(message));
  }

  accepted(message: Outgoing, id: string): void {
    message.id = id;
    if (this.seen.has(id)) this.remove(message);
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

  /** The server may have it after all, so the same text sent again keeps its key. */
  doubt(message: Outgoing): void {
    this.doubtful = message;
  }

  /** Returns whether it was still here. */
  remove(message: Outgoing): boolean {
    const before = this.messages.value;
    this.messages.value = before.filter((each) => each !== message);
    return before.includes(message);
  }
}
