/** A conversation's title, renamed in place, and its menu. */

import { Ellipsis, Pencil, RotateCw } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { rename, restartSandbox } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { TopBar } from "../sidebar/TopBar";
import { isKey } from "../ui/keys";
import { Menu, MenuItem } from "../ui/Menu";
import { focusComposer } from "./Composer";

export function Header({ conversation }: { conversation: Conversation }) {
  const [renaming, setRenaming] = useState(false);
  const head = conversation.head.value;
  if (!head) return <TopBar title="" />;

  const finish = (title: string) => {
    setRenaming(false);
    if (title) rename(conversation, title);
  };
  const label = "Conversation menu";
  return (
    <TopBar title={head.title}>
      {renaming ? (
        <TitleField title={head.title} onDone={finish} />
      ) : (
        <h1 class="title">
          <button type="button" class="truncate" title="Rename" onClick={() => setRenaming(true)}>
            {head.title || "Untitled"}
          </button>
        </h1>
      )}
      <Menu
        label={label}
        placement="bottom-end"
        trigger={{ class: "icon header-menu", icon: Ellipsis, "aria-label": label }}
      >
        <MenuItem icon={Pencil} onSelect={() => setRenaming(true)}>
          Rename
        </MenuItem>
        <MenuItem
          icon={RotateCw}
          hint="Ends its processes and keeps its files"
          onSelect={() => restartSandbox(conversation)}
        >
          Restart sandbox
        </MenuItem>
      </Menu>
    </TopBar>
  );
}

/** Enter or leaving the field saves, and Esc cancels. `onDone` gets "" when nothing changed. */
function TitleField({ title, onDone }: { title: string; onDone: (title: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  // The model's title may arrive meanwhile, and must not replace what is being typed.
  const [initial] = useState(title);
  const [text, setText] = useState(title);
  useLayoutEffect(() => field.current?.select(), []);

  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    if (isKey(event, "Escape")) event.currentTarget.value = initial;
    else if (!isKey(event, "Enter")) return;
    event.preventDefault();
    focusComposer();
  };
  return (
    <input
      ref={field}
      class="input title-field"
      aria-label="Title"
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget: { value } }) => onDone(value === initial ? "" : value.trim())}
    />
  );
}
