/** The board's rows: fetched a page at a time, moved by hints at once, and then recounted. */

import { batch, signal } from "@preact/signals";
import { api, explain, nextPath, type Page } from "../api/client";
import type { Row, Schemas } from "../api/types";
import { me } from "../session";
import { watchers } from "../sidebar/rows";
import { statusOf } from "./actions";
import type { Status } from "./statuses";

export type Filter = { workspace: string; project: string; show: string };
/** What a column has beyond the rows that are held. */
type Rest = { count: number; path: string | null };

const RECOUNT_AFTER_MS = 1000;
const timeOf = (row: Row) => Date.parse(row.active_at);

export const isYourTurn = (row: Row) =>
  row.run_status === "waiting" && row.assignee === me.value?.id;

export class Columns {
  /** Null until the first pages have come. */
  readonly rows = signal<Row[] | null>(null);
  readonly rests = signal<Partial<Record<Status, Rest>>>({});
  readonly error = signal("");
  /** Hints that came during the fetch under way, and may be newer. Null is a row that has gone. */
  private hints = new Map<string, Row | null>();
  private timer: number | undefined;
  private keepsLaterPages = true;

  constructor(private readonly filter: Filter) {}

  /** Keeps them current until the function that it returns is called. */
  watch(): () => void {
    const watcher = {
      row: (id: string, row: Row | null) => this.take(id, row),
      stale: (wholly: boolean) => {
        if (wholly) this.keepsLaterPages = false;
        this.refreshSoon();
      },
    };
    watchers.add(watcher);
    void this.refresh();
    return () => {
      watchers.delete(watcher);
      clearTimeout(this.timer);
    };
  }

  having(status: Status): Row[] {
    const rows = (this.rows.value ?? []).filter((row) => statusOf(row) === status);
    const rank = (row: Row) => (row.status === status ? timeOf(row) : Number.MAX_SAFE_INTEGER);
    return rows.sort((a, b) => rank(b) - rank(a));
  }

  async refresh(): Promise<void> {
    const hints = new Map<string, Row | null>();
    this.hints = hints;
    try {
      const { columns } = await api.get<Schemas["Board"]>(`board/?${this.query()}`);
      if (hints === this.hints) batch(() => this.fill(columns));
    } catch (error) {
      if (hints === this.hints) this.error.value = explain(error);
    }
  }

  async loadMore(status: Status): Promise<void> {
    const path = this.rests.value[status]?.path;
    if (!path) return;
    const page = await api.get<Page<Row>>(path);
    const rest = this.rests.value[status];
    if (rest?.path !== path) return;
    const held = this.rows.value ?? [];
    const known = new Set([...held.map(({ id }) => id), ...this.hints.keys()]);
    const added = page.results.filter(({ id }) => !known.has(id));
    const count = page.next ? Math.max(rest.count - added.length, 0) : 0;
    batch(() => {
      this.rows.value = [...held, ...added];
      this.rests.value = { ...this.rests.value, [status]: { count, path: nextPath(page) } };
    });
  }

  private fill(columns: Schemas["Column"][]): void {
    const rows = new Map<string, Row>();
    const rests = { ...this.rests.value };
    const held = (this.keepsLaterPages && this.rows.value) || [];
    const fresh = new Set(columns.flatMap(({ results }) => results.map(({ id }) => id)));
    for (const column of columns) {
      const { status, count, results, next } = column;
      const oldest = next ? Math.min(...results.map(timeOf)) : -Infinity;
      const later = held.filter(
        (row) => row.status === status && timeOf(row) <= oldest && !fresh.has(row.id),
      );
      for (const row of [...results, ...later]) rows.set(row.id, row);
      const left = Math.max(count - results.length - later.length, 0);
      const path = (later.length && rests[status]?.path) || nextPath(column);
      rests[status] = { count: left, path: left ? path : null };
    }
    for (const [id, row] of this.hints) {
      if (row) rows.set(id, row);
      else rows.delete(id);
    }
    this.keepsLaterPages = true;
    this.rows.value = [...rows.values()];
    this.rests.value = rests;
    this.error.value = "";
  }

  private take(id: string, given: Row | null): void {
    if (given && given.workspace !== this.filter.workspace) return;
    const row = given && this.shows(given) ? given : null;
    this.hints.set(id, row);
    const others = this.rows.value?.filter((each) => each.id !== id);
    if (others) this.rows.value = row ? [...others, row] : others;
    this.refreshSoon();
  }

  private refreshSoon(): void {
    this.timer ??= window.setTimeout(() => {
      this.timer = undefined;
      void this.refresh();
    }, RECOUNT_AFTER_MS);
  }

  private shows(row: Row): boolean {
    const { project, show } = this.filter;
    if (project && row.project !== project) return false;
    return show === "turn" ? isYourTurn(row) : show !== "mine" || row.assignee === me.value?.id;
  }

  private query(): URLSearchParams {
    const { workspace, project, show } = this.filter;
    return new URLSearchParams({
      workspace,
      ...(project && { project }),
      ...(show === "mine" && { assignee: me.value?.id ?? "" }),
      ...(show === "turn" && { your_turn: "true" }),
    });
  }
}
