/** A conversation's status and assignee, in its header. */

import type { Row } from "../api/types";
import { Menu } from "../ui/Menu";
import { Assignee, assigneeName } from "./Assignee";
import { move, statusOf } from "./actions";
import { Choices } from "./Choices";
import { useMembers } from "./members";
import { LOOKS } from "./statuses";

export default function StatusMenu({ row }: { row: Row }) {
  useMembers(row.workspace, row.open);
  const status = statusOf(row);
  const { label, Icon } = LOOKS[status];
  const face = (
    <>
      <Icon data-status={status} />
      <span class="status-name">{label}</span>
      {row.open && <Assignee row={row} />}
    </>
  );
  const name = `Status: ${label}, assigned to ${assigneeName(row) ?? "nobody"}`;
  return (
    <Menu
      label="Status and assignee"
      trigger={{ small: true, class: "status-button", "aria-label": name, children: face }}
    >
      <Choices row={row} onMove={(to) => move(row, to)} />
    </Menu>
  );
}
