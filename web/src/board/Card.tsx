/** A conversation on the board. It moves by dragging, by Shift+← and →, or from its menu. */

import { signal, useComputed } from "@preact/signals";
import { Ellipsis, GripVertical } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../api/types";
import { findProject } from "../projects/projects";
import { ago, inFull } from "../time";
import { Menu } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { Assignee } from "./Assignee";
import { move, statusOf } from "./actions";
import { Choices } from "./Choices";
import { isYourTurn } from "./columns";
import { drag } from "./dragging";
import { STATUSES, type Status } from "./statuses";

/** A card is drawn anew in its next column, and the focus follows the one that was moved here. */
export const lastMoved = signal<string | null>(null);

export function Card({ row }: { row: Row }) {
  const link = useRef<HTMLAnchorElement>(null);
  const moved = useComputed(() => lastMoved.value === row.id).value;
  useLayoutEffect(() => {
    // The card in the column that it left may still have the focus for now.
    queueMicrotask(
      () => moved && document.activeElement === document.body && link.current?.focus(),
    );
  }, []);

  const moveTo = (status: Status) => {
    lastMoved.value = row.id;
    void move(row, status);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = event.shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const status = step && STATUSES[STATUSES.indexOf(statusOf(row)) + step];
    if (!status) return;
    event.preventDefault();
    moveTo(status);
  };
  const onPointerDown = (event: PointerEvent) => {
    const part = event.target as Element;
    if (event.button !== 0 || part.closest("button, [popover]")) return;
    if (event.pointerType === "mouse" || part.closest(".board-grip"))
      drag(event.currentTarget as HTMLElement, event, moveTo);
  };
  const label = "Status and assignee";
  const project = findProject(row.project)?.name;
  return (
    <li class="board-card" data-moved={moved} onPointerDown={onPointerDown}>
      <a
        ref={link}
        href={`/c/${row.id}`}
        draggable={false}
        aria-keyshortcuts="Shift+ArrowLeft Shift+ArrowRight"
        onKeyDown={onKeyDown}
      >
        {row.title || "Untitled"}
      </a>
      <Menu
        label={label}
        placement="bottom-end"
        trigger={{ small: true, class: "icon", icon: Ellipsis, "aria-label": label }}
      >
        <Choices row={row} onMove={moveTo} />
      </Menu>
      <div class="board-facts">
        <Work row={row} />
        <span class="truncate" title={inFull(row.active_at)}>
          {/* A badge leaves no room for both. */}
          {project && row.run_status === "waiting"
            ? project
            : [project, ago(row.active_at)].filter(Boolean).join(" · ")}
        </span>
        <Assignee row={row} />
      </div>
      <span class="board-grip">
        <GripVertical />
      </span>
    </li>
  );
}

function Work({ row }: { row: Row }) {
  if (isYourTurn(row)) return <Badge tone="warning">Your turn</Badge>;
  return row.run_status === "waiting" ? <Badge>Waiting</Badge> : row.run_status && <Spinner />;
}
