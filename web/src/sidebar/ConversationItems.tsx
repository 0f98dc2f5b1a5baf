/** What can be done to a conversation. Its row's menu and its header's both list these. */

import { Mail, MailOpen, Pencil, Pin, PinOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Row } from "../api/types";
import { isMarked, isUnread, markRead, setMark } from "../marks/marks";
import { TidyItems } from "../tidying/TidyItems";
import { ExportItems } from "../transfer/ExportItems";
import { MenuGroup, MenuItem } from "../ui/Menu";

type Props = {
  row: Row;
  onRename: () => void;
  onPinned?: () => void;
  /** Items that only one of the menus has. They change it, so an archived one has none. */
  children?: ComponentChildren;
};

export default function ConversationItems({ row, onRename, onPinned, children }: Props) {
  const { id } = row;
  const [pinned, unread] = [isMarked("pin", id), isUnread(id)];
  const togglePin = () => {
    setMark("pin", id, !pinned);
    onPinned?.();
  };
  return (
    <>
      {!row.archived && (
        <MenuGroup>
          <MenuItem icon={Pencil} onSelect={onRename}>
            Rename
          </MenuItem>
          <MenuItem icon={pinned ? PinOff : Pin} onSelect={togglePin}>
            {pinned ? "Unpin" : "Pin"}
          </MenuItem>
          <MenuItem
            icon={unread ? MailOpen : Mail}
            onSelect={() => (unread ? markRead(id) : setMark("unread", id, true))}
          >
            {unread ? "Mark read" : "Mark unread"}
          </MenuItem>
        </MenuGroup>
      )}
      <MenuGroup>
        <ExportItems id={id} />
      </MenuGroup>
      {!row.archived && children}
      <TidyItems row={row} />
    </>
  );
}
