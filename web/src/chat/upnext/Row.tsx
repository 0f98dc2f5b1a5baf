/** One row of Up next, with what this person may do to it. */

import {
  ArrowUpToLine,
  CornerDownRight,
  Ellipsis,
  GitBranch,
  Paperclip,
  Pencil,
  ScrollText,
  Trash2,
  X,
} from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Queued } from "../../api/types";
import type { Conversation } from "../../conversation/conversation";
import { workspace } from "../../conversation/open";
import { me } from "../../session";
import { Button, IconButton } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { Badge } from "../../ui/Notice";
import { Popover } from "../../ui/Popover";
import { focusComposer, keepFocus } from "../Composer";
import { startEdit } from "../editing";
import { deleteRow, moveRow, openAside, sendRow, steerRow } from "./actions";
import { Grip, type Place } from "./Grip";

export const PREVIEW_CHARACTERS = 300;
const STATUSES = { waiting: "", steering: "Steering", guidance: "Guidance" };

type Props = { conversation: Conversation; row: Queued; place: Place };

export function Row({ conversation, row, place }: Props) {
  const mine = row.author.id === me.value?.id;
  const editing = conversation.edit.value?.row === row.id;
  const movable = mine && row.status === "waiting" && place.bottom > place.top;
  const status = editing ? "Editing" : STATUSES[row.status];
  const names = row.files.map(({ name }) => name).join(", ");
  const skills = row.skills.join(", ");

  // An element that moves in the document loses the focus.
  const item = useRef<HTMLLIElement>(null);
  const focused = item.current?.querySelector<HTMLElement>(":focus");
  useLayoutEffect(() => {
    focused?.focus();
    focused?.scrollIntoView({ block: "nearest" });
  }, [place.index]);

  const move = (position: number) => {
    if (position !== place.index && position >= place.top && position <= place.bottom)
      moveRow(conversation, row, position);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!movable || !step || !event.shiftKey || event.defaultPrevented) return;
    event.preventDefault();
    move(place.index + step);
  };
  return (
    <li ref={item} onKeyDown={onKeyDown}>
      {movable ? (
        <Grip place={place} onMove={move} />
      ) : (
        <span class="up-next-lead">
          <CornerDownRight />
        </span>
      )}
      <Text row={row} names={names} />
      {names && (
        <span class="up-next-files" role="img" aria-label={`With ${names}`} title={names}>
          <Paperclip />
          {row.files.length}
        </span>
      )}
      {skills && (
        <span class="up-next-files" role="img" aria-label={`Using ${skills}`} title={skills}>
          <ScrollText />
          {row.skills.length}
        </span>
      )}
      {!mine && <span class="up-next-author truncate">{row.author.name}</span>}
      {row.automation && <Badge>Automation</Badge>}
      {status && <Badge tone="accent">{status}</Badge>}
      {!editing && <Actions conversation={conversation} row={row} place={place} mine={mine} />}
    </li>
  );
}

/** One line, which opens to the rest: neither a finger nor a keyboard can hover. */
function Text({ row, names }: { row: Queued; names: string }) {
  const line = (
    <span class="up-next-text truncate" data-command={!!row.command}>
      {row.text.slice(0, PREVIEW_CHARACTERS) || names}
    </span>
  );
  const trigger = { small: true, class: "up-next-opener", children: line };
  return (
    <Popover label="Waiting message" placement="top-start" trigger={trigger}>
      <div class="up-next-whole" tabIndex={0}>
        <p class="muted">{row.author.name}</p>
        <p dir="auto">
          {row.text}
          {row.shortened && "…"}
        </p>
        {names && <p class="muted">With {names}</p>}
        {row.skills.length > 0 && <p class="muted">Using {row.skills.join(", ")}</p>}
      </div>
    </Popover>
  );
}

function Actions({ conversation, row, place, mine }: Props & { mine: boolean }) {
  const waits = row.status === "waiting";
  const paused = !!conversation.head.value?.held && !conversation.run.value;
  // Each of these takes its own button away, so the focus needs somewhere to go.
  const doing = (action: (conversation: Conversation, row: Queued) => void) => () => {
    keepFocus();
    action(conversation, row);
  };
  return (
    <>
      {mine && (paused || row.steerable) && (
        <Button small variant="ghost" onClick={doing(paused ? sendRow : steerRow)}>
          {paused ? "Send now" : "Steer now"}
        </Button>
      )}
      {(mine || workspace.value?.can_manage || !conversation.head.value?.open) && (
        <IconButton
          small
          icon={waits ? Trash2 : X}
          label={waits ? "Delete" : `Cancel ${row.status}`}
          onClick={doing(deleteRow)}
        />
      )}
      {mine && waits && <More conversation={conversation} row={row} place={place} />}
    </>
  );
}

function More({ conversation, row, place }: Props) {
  const label = "Row menu";
  const edit = () => {
    focusComposer();
    void startEdit(conversation, row);
  };
  return (
    <Menu
      label={label}
      placement="top-end"
      trigger={{ small: true, class: "icon", icon: Ellipsis, "aria-label": label }}
    >
      {!conversation.edit.value && (
        <MenuItem icon={Pencil} onSelect={edit}>
          Edit
        </MenuItem>
      )}
      {place.index > place.top && (
        <MenuItem icon={ArrowUpToLine} onSelect={() => moveRow(conversation, row, place.top)}>
          Move to top
        </MenuItem>
      )}
      {!row.command && (
        <MenuItem icon={GitBranch} onSelect={() => openAside(conversation, row)}>
          Open in a side conversation
        </MenuItem>
      )}
    </Menu>
  );
}
