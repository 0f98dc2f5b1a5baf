/** One status on the board: its count, its cards, and the way to more. */

import { useComputed } from "@preact/signals";
import { useId } from "preact/hooks";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { Card } from "./Card";
import type { Columns } from "./columns";
import { target } from "./dragging";
import { LOOKS, type Status } from "./statuses";

export function Column({ columns, status }: { columns: Columns; status: Status }) {
  const id = useId();
  const { busy, error, run } = useAttempt();
  const targeted = useComputed(() => target.value === status).value;
  const { label, Icon } = LOOKS[status];
  const rows = columns.having(status);
  const rest = columns.rests.value[status];
  const count = rows.length + (rest?.count ?? 0);
  return (
    <section class="board-column" data-column={status} data-target={targeted} aria-labelledby={id}>
      <h2>
        <Icon data-status={status} />
        <span id={id}>{label}</span>
        <span class="muted" aria-live="polite">
          {count.toLocaleString("en")}
        </span>
      </h2>
      <div class="board-cards">
        <ul>
          {rows.map((row) => (
            <Card key={row.id} row={row} />
          ))}
        </ul>
        {!count && <p class="muted">No tasks</p>}
        {error && <Notice tone="error">{error}</Notice>}
        {rest?.path && (
          <Button
            small
            variant="ghost"
            aria-busy={busy}
            onClick={() => run(() => columns.loadMore(status))}
          >
            Show more
          </Button>
        )}
      </div>
    </section>
  );
}
