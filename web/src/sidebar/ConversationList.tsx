/** The workspace's conversations, in their groups. */

import { ArrowDownWideNarrow, Users } from "lucide-preact";
import type { Row } from "../api/types";
import { route } from "../router";
import { me } from "../session";
import { Button } from "../ui/Button";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { Loading, Spinner } from "../ui/Spinner";
import { toastError } from "../ui/Toasts";
import { groups, loadMoreRows, morePath, order, refreshRows, rows, rowsError } from "./rows";

const OPEN = "Open to the workspace";
const WAITING = "Waiting for an answer";
const ORDERS = [
  ["activity", "Last activity"],
  ["creation", "Creation"],
] as const;

export function ConversationList() {
  if (rowsError.value) {
    return (
      <div class="sidebar-note" role="alert">
        {rowsError.value}
        <Button small onClick={refreshRows}>
          Retry
        </Button>
      </div>
    );
  }
  if (!rows.value) return <Loading />;
  if (!rows.value.length) return <p class="sidebar-note">Your conversations will appear here.</p>;
  return (
    <div class="conversation-list">
      <OrderMenu />
      {groups.value.map(({ label, rows }) => (
        <section key={label} aria-label={label}>
          <h2>{label}</h2>
          {rows.map((row) => (
            <RowLink key={row.id} row={row} open={row.id === route.value.id} />
          ))}
        </section>
      ))}
      {morePath.value && (
        <Button small variant="ghost" onClick={() => loadMoreRows().catch(toastError)}>
          Show more
        </Button>
      )}
    </div>
  );
}

function RowLink({ row, open }: { row: Row; open: boolean }) {
  return (
    <a class="row" href={`/c/${row.id}`} aria-current={open ? "page" : undefined}>
      <span class="truncate">{row.title || "Untitled"}</span>
      {row.open && (
        <span class="row-open" role="img" aria-label={OPEN} title={OPEN}>
          <Users />
        </span>
      )}
      <RunMark row={row} />
    </a>
  );
}

function RunMark({ row: { run_status, creator } }: { row: Row }) {
  if (run_status !== "waiting") return run_status && <Spinner />;
  if (creator === me.value?.id) return <Badge tone="warning">Your turn</Badge>;
  return <span class="row-waiting" role="img" aria-label={WAITING} title={WAITING} />;
}

function OrderMenu() {
  const label = "Sort conversations";
  return (
    <Menu
      label={label}
      trigger={{
        small: true,
        class: "icon order-button",
        icon: ArrowDownWideNarrow,
        "aria-label": label,
        title: label,
      }}
    >
      <MenuGroup label="Sort by">
        {ORDERS.map(([value, name]) => (
          <MenuItem
            key={value}
            checked={order.value === value}
            onSelect={() => {
              order.value = value;
            }}
          >
            {name}
          </MenuItem>
        ))}
      </MenuGroup>
    </Menu>
  );
}
