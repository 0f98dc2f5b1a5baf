/** The menu of statuses and assignees, on a card and in a conversation's header. */

import type { Row } from "../api/types";
import { me } from "../session";
import { MenuGroup, MenuItem } from "../ui/Menu";
import { assign, statusOf } from "./actions";
import { useMembers } from "./members";
import { LOOKS, STATUSES, type Status } from "./statuses";

export function Choices({ row, onMove }: { row: Row; onMove: (status: Status) => void }) {
  const members = useMembers(row.workspace, row.open);
  const people = row.open ? members : me.value ? [me.value] : [];
  return (
    <>
      <MenuGroup label="Status">
        {STATUSES.map((status) => (
          <MenuItem
            key={status}
            icon={LOOKS[status].Icon}
            checked={status === statusOf(row)}
            onSelect={() => onMove(status)}
          >
            {LOOKS[status].label}
          </MenuItem>
        ))}
      </MenuGroup>
      {!row.archived && (
        <MenuGroup label="Assignee">
          {people.map(({ id, name }) => (
            <MenuItem
              key={id}
              checked={id === row.assignee}
              hint={row.open ? undefined : "Share it to assign someone else"}
              onSelect={() => assign(row, id)}
            >
              {name}
            </MenuItem>
          ))}
        </MenuGroup>
      )}
    </>
  );
}
