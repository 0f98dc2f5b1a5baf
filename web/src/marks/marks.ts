/** This person's pins, unread marks and bookmarks in the open workspace. */

import { batch, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { toastError } from "../ui/Toasts";

type Mark = Schemas["MarkState"];
type Kind = Mark["kind"];
type Wish = { on: boolean; confirmed?: boolean };

/** The workspace whose marks are held. */
export const markedWorkspace = signal("");
/** Rises with each bookmark that the server has stored. */
export const bookmarksAdded = signal(0);

const stored = signal<Record<string, boolean>>({});
/** Shown over what is stored, until the server has answered. */
const wishes = signal<Record<string, Wish | undefined>>({});
/** Events that came during the fetch under way, and may be newer. */
let hints: Record<string, boolean> = {};
/** Calls go one at a time, so that the last click wins. */
let lastCall: Promise<unknown> = Promise.resolve();

const keyOf = ({ kind, id, turn }: Mark) => `${kind}/${id}/${turn}`;

function known(kind: Kind, id: string, turn: number | null): boolean | undefined {
  const key = keyOf({ kind, id, turn });
  return wishes.value[key]?.on ?? stored.value[key];
}

export const isMarked = (kind: Kind, id: string, turn: number | null = null) =>
  !!known(kind, id, turn);
/** Whether it is known to have been taken off, which one that has not loaded yet is not. */
export const isCleared = (kind: Kind, id: string, turn: number) => known(kind, id, turn) === false;
export const isUnread = (id: string) => isMarked("unread", id) || isMarked("unseen", id);

export async function refreshMarks(
  workspace: string,
  asked = api.all<Mark>(`marks/?workspace=${workspace}`),
): Promise<void> {
  const mine = {};
  hints = mine;
  const marks = await asked;
  if (hints !== mine) return;
  batch(() => {
    const before = Object.keys(stored.value).map((key) => [key, false]);
    const now = marks.map((mark) => [keyOf(mark), true]);
    stored.value = { ...Object.fromEntries([...before, ...now]), ...mine };
    markedWorkspace.value = workspace;
  });
}

export function putMark(mark: Mark, on: boolean): void {
  const key = keyOf(mark);
  const wish = wishes.peek()[key];
  if (wish?.on === on) wish.confirmed = true;
  hints[key] = on;
  stored.value = { ...stored.peek(), [key]: on };
  if (mark.kind === "bookmark" && on) bookmarksAdded.value++;
}

function pathOf({ kind, id, turn }: Mark): string {
  if (kind === "project_pin") return `projects/${id}/pin/`;
  if (kind === "bookmark") return `conversations/${id}/turns/${turn}/bookmark/`;
  return `conversations/${id}/${kind === "pin" ? "pin" : "unread"}/`;
}

/** The marks share one address. A `quiet` failure is not taken back until the next refresh. */
async function save(marks: [Mark, ...Mark[]], on: boolean, quiet = false): Promise<void> {
  const mine = marks.map((mark) => ({ mark, key: keyOf(mark), wish: { on } as Wish }));
  wishes.value = { ...wishes.peek(), ...Object.fromEntries(mine.map((m) => [m.key, m.wish])) };
  const path = pathOf(marks[0]);
  const saved = lastCall
    .then(() => (on ? api.put(path, {}) : api.delete(path)))
    .then(
      () => true,
      (error) => quiet || toastError(error),
    );
  lastCall = saved;
  const stands = await saved;
  batch(() => {
    for (const { mark, key, wish } of mine) {
      // Once its own event has come, any later event is newer than this answer.
      if (stands && !wish.confirmed) putMark(mark, on);
      if (wishes.peek()[key] === wish) wishes.value = { ...wishes.peek(), [key]: undefined };
    }
  });
}

export function setMark(kind: Kind, id: string, on: boolean, turn: number | null = null): void {
  void save([{ kind, id, turn }], on);
}

export function markRead(id: string, { quiet = false } = {}): void {
  const mark = (kind: Kind) => ({ kind, id, turn: null });
  void save([mark("unread"), mark("unseen")], false, quiet);
}
