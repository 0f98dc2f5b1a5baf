/** The sidebar's conversations: fetched a page at a time, and kept fresh by hints. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { api, explain, nextPath, type Page } from "../api/client";
import type { Row, Schemas } from "../api/types";
import { workspace } from "../conversation/open";
import { isMarked, refreshMarks } from "../marks/marks";
import { shownProject } from "../projects/projects";
import { remembered } from "../remembered";
import { midnight } from "../time";
import { toastError } from "../ui/Toasts";

export const order = remembered<"activity" | "creation">("order", "activity");
/** Null until the first page has come. */
export const rows = signal<Row[] | null>(null);
export const rowsError = signal("");
export const morePath = signal<string | null>(null);
/** Rises when a conversation may have come into view or left it, so that other lists reload. */
export const comingsAndGoings = signal(0);
/** Other lists that follow the same news. A null row has gone; `wholly` includes later pages. */
export const watchers = new Set<{
  row(id: string, row: Row | null): void;
  stale(wholly: boolean): void;
}>();

const REFRESH_AFTER_MS = 200;
let refreshTimer: number | undefined;

const workspaceId = computed(() => workspace.value?.id);
const projectId = computed(() => shownProject.value?.id);
/** Hints that came during the fetch under way, and may be newer. Null is a row that has gone. */
let hints: Map<string, Row | null> | null = null;

const timeOf = (row: Row) =>
  Date.parse(order.value === "activity" ? row.active_at : row.created_at);
/** One row for each id; the last given wins. */
const distinct = (all: Row[]) => [...new Map(all.map((row) => [row.id, row])).values()];

export const groups = computed(() => {
  const starts = {
    Today: midnight(0),
    Yesterday: midnight(1),
    "Last 7 days": midnight(7),
    Earlier: -Infinity,
  };
  const groupOf = (row: Row) => {
    if (row.run_status) return "Working";
    if (isMarked("pin", row.id)) return "Pinned";
    return Object.entries(starts).find(([, start]) => timeOf(row) >= start)?.[0];
  };
  const sorted = (rows.value ?? []).toSorted((a, b) => timeOf(b) - timeOf(a));
  return ["Working", "Pinned", ...Object.keys(starts)]
    .map((label) => ({ label, rows: sorted.filter((row) => groupOf(row) === label) }))
    .filter((group) => group.rows.length);
});

function firstPath(): string {
  const project = projectId.value ? `&project=${projectId.value}` : "";
  return `sidebar/?workspace=${workspaceId.value}&order=${order.value}${project}`;
}

export async function refreshRows(): Promise<void> {
  if (!workspaceId.value) return;
  for (const each of watchers) each.stale(false);
  const mine = new Map<string, Row | null>();
  hints = mine;
  try {
    // A working or pinned conversation may be too old for the first page.
    const werePinned = new Set(rows.value?.filter((row) => isMarked("pin", row.id)));
    const asked = api.get<Schemas["Sidebar"]>(firstPath());
    const marks = asked.then((answer) => answer.marks);
    await refreshMarks(workspaceId.value, marks);
    const page = await asked;
    if (hints !== mine) return;
    const oldest = page.next ? Math.min(...page.results.map(timeOf)) : -Infinity;
    const later = (rows.value ?? []).filter(
      (row) => timeOf(row) < oldest && !row.run_status && !werePinned.has(row),
    );
    batch(() => {
      const fetched = [...later, ...page.results, ...page.on_top].filter(
        (row) => !mine.has(row.id),
      );
      rows.value = distinct([...fetched, ...mine.values()].filter((row) => row !== null));
      if (!later.length) morePath.value = nextPath(page);
      rowsError.value = "";
    });
  } catch (error) {
    if (hints === mine && !rows.value) rowsError.value = explain(error);
  } finally {
    if (hints === mine) hints = null;
  }
}

/** Drops the later pages, among which rows may have come. */
export function restartRows(): void {
  for (const each of watchers) each.stale(true);
  rows.value = null;
  void refreshRows();
}

/** After news of a conversation that is not held: a restored one, or an old one just pinned. */
export function refreshUnlessHeld(id: string): void {
  if (rows.value?.some((row) => row.id === id)) return;
  clearTimeout(refreshTimer);
  refreshTimer = window.setTimeout(() => {
    comingsAndGoings.value++;
    void refreshRows();
  }, REFRESH_AFTER_MS);
}

export async function renameRow(id: string, title: string): Promise<void> {
  const retitle = (from: string, to: string) => {
    const held = rows.value?.find((each) => each.id === id);
    if (held?.title === from) putRow({ ...held, title: to });
  };
  const before = rows.value?.find((each) => each.id === id)?.title ?? "";
  retitle(before, title);
  try {
    await api.patch(`conversations/${id}/`, { title });
  } catch (error) {
    retitle(title, before);
    toastError(error);
  }
}

export async function loadMoreRows(): Promise<void> {
  const path = morePath.value;
  if (!path) return;
  const page = await api.get<Page<Row>>(path);
  if (path !== morePath.value) return;
  rows.value = distinct([...page.results, ...(rows.value ?? [])]);
  morePath.value = nextPath(page);
}

/** Copies only a row's own fields, since it may be given a whole snapshot. */
export function putRow(given: Row): void {
  const { id, workspace, project, title, creator, open, run_status, created_at, active_at } = given;
  const { archived, status, assignee } = given;
  for (const each of watchers) each.row(id, given);
  if (workspace !== workspaceId.value) return;
  if (archived || (projectId.value && project !== projectId.value)) {
    unlist(id);
    return;
  }
  const row = {
    id,
    workspace,
    project,
    title,
    creator,
    open,
    archived,
    status,
    assignee,
    run_status,
    created_at,
    active_at,
  };
  hints?.set(id, row);
  if (rows.value) rows.value = distinct([...rows.value, row]);
}

export function dropRow(id: string): void {
  for (const each of watchers) each.row(id, null);
  unlist(id);
}

function unlist(id: string): void {
  hints?.set(id, null);
  rows.value = rows.value?.filter((row) => row.id !== id) ?? null;
}

effect(() => {
  firstPath(); // Read, so that another workspace, project or order starts the list afresh.
  rows.value = null;
  morePath.value = null;
  untracked(refreshRows);
});
