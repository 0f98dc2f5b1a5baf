/** The initial of whoever a conversation is assigned to. */

import type { Row } from "../api/types";
import { me } from "../session";
import { membersOf } from "./members";
import "./status.css";

export function assigneeName({ workspace, assignee }: Row): string | undefined {
  if (assignee === me.value?.id) return me.value.name;
  return membersOf(workspace).find(({ id }) => id === assignee)?.name;
}

export function Assignee({ row }: { row: Row }) {
  const name = assigneeName(row);
  if (!name) return null;
  const label = `Assigned to ${name}`;
  return (
    <span
      class="assignee"
      role="img"
      aria-label={label}
      title={label}
      data-initial={[...name][0]}
    />
  );
}
