/** One conversation in the sidebar: a link with its marks and menu, or the field that renames it. */

import { signal, useComputed } from "@preact/signals";
import { Users } from "lucide-preact";
import type { Row } from "../api/types";
import { TitleField } from "../chat/TitleField";
import { isUnread, markRead } from "../marks/marks";
import { route } from "../router";
import { me } from "../session";
import { lazy } from "../ui/lazy";
import { Badge } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { focusRow, RowWithMenu } from "./RowWithMenu";
import { renameRow } from "./rows";

const OPEN = "Open to the workspace";
const WAITING = "Waiting for an answer";

export const ConversationItems = lazy(() => import("./ConversationItems"));
export const renamedRow = signal<string | null>(null);

export function ConversationRow({ row }: { row: Row }) {
  const { id } = row;
  const open = useComputed(() => route.value.id === id).value;
  const unread = useComputed(() => isUnread(id)).value;
  const renaming = useComputed(() => renamedRow.value === id).value;
  if (renaming) {
    const finish = (title: string) => {
      renamedRow.value = null;
      if (title) void renameRow(id, title);
    };
    return <TitleField title={row.title} onDone={finish} onLeave={() => focusRow(id)} />;
  }
  const rename = () => {
    renamedRow.value = id;
  };
  return (
    <RowWithMenu
      id={id}
      href={`/c/${id}`}
      aria-current={open ? "page" : undefined}
      data-unread={unread}
      onClick={() => open && unread && markRead(id)}
      menuLabel="Conversation options"
      preload={ConversationItems.preload}
      items={<ConversationItems row={row} onRename={rename} onPinned={() => focusRow(id)} />}
    >
      <span class="truncate">{row.title || "Untitled"}</span>
      {row.open && (
        <span class="row-open" role="img" aria-label={OPEN} title={OPEN}>
          <Users />
        </span>
      )}
      {unread && <span class="row-unread" role="img" aria-label="Unread" title="Unread" />}
      <RunMark row={row} />
    </RowWithMenu>
  );
}

function RunMark({ row: { run_status, assignee } }: { row: Row }) {
  if (run_status !== "waiting") return run_status && <Spinner />;
  if (assignee === me.value?.id) return <Badge tone="warning">Your turn</Badge>;
  return <span class="row-waiting" role="img" aria-label={WAITING} title={WAITING} />;
}
