/** Keeps the open conversation and the sidebar current: by socket, or by polling without one. */

import { signal, untracked } from "@preact/signals";
import { ApiError, api } from "../api/client";
import { Socket } from "../api/socket";
import type { ServerEvent, State } from "../api/types";
import { putMark, refreshMarks } from "../marks/marks";
import { recheckProjects } from "../projects/projects";
import { recheckWorkspaces } from "../session";
import {
  comingsAndGoings,
  dropRow,
  putRow,
  refreshRows,
  refreshUnlessHeld,
  restartRows,
} from "../sidebar/rows";
import type { Conversation } from "./conversation";

const BUSY_POLL_MS = 700;
const IDLE_POLL_MS = 2500;
const ROWS_POLL_MS = 10_000;
const LOST_AFTER_MS = 10_000;
const GAP_PATIENCE_MS = 500;

export const connection = signal<"live" | "reconnecting" | "lost">("live");

let followed: Conversation | null = null;
let pollTimer: number | undefined;
let gapTimer: number | undefined;
let lostTimer: number | undefined;
let rowsAreStale = false;
let rowsPolledAt = Date.now();

const socket = new Socket({
  opened() {
    reached();
    catchUp();
    if (rowsAreStale) void refreshRows();
    if (rowsAreStale) void recheckWorkspaces(); // A change of membership closes the socket.
    rowsAreStale = false;
  },
  closed() {
    rowsAreStale = true;
    void poll();
  },
  received,
});

/** Makes this the conversation that is kept current. Call it again when a new chat gets its id. */
export function follow(conversation: Conversation | null): void {
  followed = conversation?.id.value ? conversation : null;
  untracked(reconnect);
}

export function reconnect(): void {
  socket.open();
  catchUp();
}

/** Fetches the result of a command now, where no socket will push it. */
export function expectChange(): void {
  if (!socket.isOpen) void poll();
}

function catchUp(): void {
  const conversation = followed?.id.value ?? null;
  if (socket.isOpen) socket.send({ type: "follow", conversation, since: followed?.seq ?? null });
  else void poll();
}

function received(event: ServerEvent): void {
  if (event.type === "rows") {
    restartRows();
    recheckProjects();
    return;
  }
  if (event.type === "mark") {
    putMark(event, event.on);
    if (event.kind === "pin" && event.on) refreshUnlessHeld(event.id);
    return;
  }
  // An idle one may have been restored, with its marks.
  if (event.type === "row" && !event.run_status) refreshUnlessHeld(event.id);
  if (event.type === "row_gone" || (event.type === "row" && event.archived))
    comingsAndGoings.value++;
  if (event.type === "row" || event.type === "change") putRow(event);
  if (event.type === "gone") dropRow(event.conversation);
  if (event.type === "row_gone") dropRow(event.id);
  // Its row is back, so it has been opened to the workspace again.
  if (event.type === "row" && followed?.gone.value && event.id === followed.id.value) catchUp();
  if (!followed || event.type === "row" || event.type === "row_gone") return;
  if ((event.type === "change" ? event.id : event.conversation) !== followed.id.value) return;
  if (event.type === "gone") followed.gone.value = true;
  else if (event.type === "change") followed.apply(event);
  else if (!followed.entries.append(event)) closeGap();
}

/** Every delta after a gap shows the same gap, so they share one request. */
function closeGap(): void {
  if (gapTimer) return;
  catchUp();
  gapTimer = window.setTimeout(() => {
    gapTimer = undefined;
  }, GAP_PATIENCE_MS);
}

async function poll(): Promise<void> {
  clearTimeout(pollTimer);
  if (socket.isOpen || document.hidden) return;
  if (Date.now() - rowsPolledAt > ROWS_POLL_MS) {
    rowsPolledAt = Date.now();
    void refreshRows();
  }
  if (followed && !followed.gone.value) await fetchChanges(followed);
  clearTimeout(pollTimer);
  pollTimer = window.setTimeout(poll, followed?.run.value ? BUSY_POLL_MS : IDLE_POLL_MS);
}

async function fetchChanges(conversation: Conversation): Promise<void> {
  const since = conversation.seq;
  try {
    // The browser's cache sends the ETag, and turns a 304 back into the last answer.
    const state = await api.get<State>(
      `conversations/${conversation.id.value}/${since === null ? "" : `?since=${since}`}`,
    );
    const ended = conversation.run.value && conversation.run.value.id !== state.run?.id;
    if (ended) refreshMarks(state.workspace).catch(() => {});
    conversation.apply(state);
    putRow(state);
    reached();
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) {
      conversation.gone.value = true;
      dropRow(conversation.id.value ?? "");
    } else if (!socket.isOpen) missed();
  }
}

function reached(): void {
  clearTimeout(lostTimer);
  if (connection.value !== "live") socket.open(); // The server is back: skip the back-off.
  connection.value = "live";
}

function missed(): void {
  if (connection.value !== "live") return;
  connection.value = "reconnecting";
  lostTimer = window.setTimeout(() => {
    connection.value = "lost";
  }, LOST_AFTER_MS);
}

addEventListener("offline", () => socket.drop());
addEventListener("online", reconnect);
document.addEventListener("visibilitychange", expectChange);
