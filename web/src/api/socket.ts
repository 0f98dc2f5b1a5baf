/** The tab's one WebSocket. It reopens by itself, and treats silence as a loss. */

import { api, SNAPSHOT_ONLY } from "./client";
import type { ServerEvent } from "./types";

const SILENCE_MS = 15_000;
const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 8000;
const SIGNED_OUT = 4401;

type Ping = { type: "ping"; sent: number };
type Command =
  | { type: "follow"; conversation: string | null; since: number | null }
  | { type: "pong"; sent: number };
type Listener = { opened(): void; closed(): void; received(event: ServerEvent): void };

export class Socket {
  private socket?: WebSocket;
  private timer?: number;
  private delay = FIRST_DELAY_MS;

  constructor(private readonly listener: Listener) {}

  get isOpen(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  /** Opens it now, unless it is open or opening. */
  open(): void {
    if (this.socket || SNAPSHOT_ONLY) return;
    this.socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/v1/socket/`);
    this.socket.onopen = () => this.listener.opened();
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.socket.onclose = ({ code }) => {
      // A proxy that drops the socket's cookie causes this too, so a plain call has the last word.
      if (code === SIGNED_OUT) api.get("me/").catch(() => {});
      this.drop();
    };
    this.after(SILENCE_MS, () => this.drop());
  }

  /** Gives up on the present socket without waiting for a dead peer to agree. */
  drop(): void {
    if (!this.socket) return;
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = undefined;
    // Jitter keeps every tab from coming back in the same instant after a restart.
    this.after(this.delay * (0.5 + Math.random()), () => this.open());
    this.delay = Math.min(this.delay * 2, LONGEST_DELAY_MS);
    this.listener.closed();
  }

  send(command: Command): void {
    if (this.isOpen) this.socket?.send(JSON.stringify(command));
  }

  private receive(event: ServerEvent | Ping): void {
    this.delay = FIRST_DELAY_MS;
    this.after(SILENCE_MS, () => this.drop());
    if (event.type === "ping") this.send({ type: "pong", sent: event.sent });
    else this.listener.received(event);
  }

  private after(ms: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(action, ms);
  }
}
