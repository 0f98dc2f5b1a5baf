/** The workspace's conversations, in their groups. */

import { ArrowDownWideNarrow } from "lucide-preact";
import { useRef } from "preact/hooks";
import { Button } from "../ui/Button";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { ConversationRow, renamedRow } from "./ConversationRow";
import { MoreOnScroll } from "./MoreOnScroll";
import { groups, loadMoreRows, morePath, order, refreshRows, rows, rowsError } from "./rows";

const ORDERS = [
  ["activity", "Last activity"],
  ["creation", "Creation"],
] as const;

export function ConversationList() {
  const { busy, error, run } = useAttempt();
  // Rows hold still during a rename: one that moved to another group would lose its field.
  const shown = useRef(groups.value);
  if (!rows.value?.some((row) => row.id === renamedRow.value)) shown.current = groups.value;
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
      {shown.current.map(({ label, rows }) => (
        <section key={label} aria-label={label}>
          <h2>{label}</h2>
          {rows.map((row) => (
            <ConversationRow key={row.id} row={row} />
          ))}
        </section>
      ))}
      {morePath.value && <MoreOnScroll load={() => run(loadMoreRows)} busy={busy} error={error} />}
    </div>
  );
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
