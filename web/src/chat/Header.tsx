/** A conversation's title, renamed in place, its buttons and its menu. */

import { Ellipsis, Pencil, RotateCw, Share, Users } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { rename, restartSandbox } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { PanelButton } from "../panel/PanelButton";
import { MoveChoices, ProjectCrumb } from "../projects/ProjectChoice";
import { TopBar } from "../sidebar/TopBar";
import { TasksButton } from "../tasks/TasksButton";
import { Button } from "../ui/Button";
import { isKey } from "../ui/keys";
import { Menu, MenuItem } from "../ui/Menu";
import { focusComposer } from "./Composer";
import { ForkDialog } from "./ForkDialog";
import { endHeaderAction, headerAction, openShare, startRename } from "./headerActions";
import { ShareDialog } from "./ShareDialog";

export function Header({ conversation }: { conversation: Conversation }) {
  useLayoutEffect(() => endHeaderAction, []);
  const head = conversation.head.value;
  const panelButton = <PanelButton conversation={conversation} />;
  if (!head) return <TopBar title="">{panelButton}</TopBar>;

  const finish = (title: string) => {
    endHeaderAction();
    if (title) rename(conversation, title);
  };
  const label = "Conversation menu";
  return (
    <TopBar title={head.title}>
      <ProjectCrumb conversation={conversation} />
      {headerAction.value === "rename" ? (
        <TitleField title={head.title} onDone={finish} />
      ) : (
        <h1 class="title">
          <button type="button" class="truncate" title="Rename" onClick={startRename}>
            {head.title || "Untitled"}
          </button>
        </h1>
      )}
      <Button
        small
        variant="ghost"
        class="share-button"
        icon={head.open ? Users : Share}
        aria-haspopup="dialog"
        onClick={openShare}
      >
        {head.open ? "Shared" : "Share"}
      </Button>
      <TasksButton conversation={conversation} />
      <Menu
        label={label}
        placement="bottom-end"
        trigger={{ class: "icon", icon: Ellipsis, "aria-label": label }}
      >
        <MenuItem icon={Pencil} onSelect={startRename}>
          Rename
        </MenuItem>
        <MenuItem
          icon={RotateCw}
          hint="Ends its processes and keeps its files"
          onSelect={() => restartSandbox(conversation)}
        >
          Restart sandbox
        </MenuItem>
        <MoveChoices conversation={conversation} />
      </Menu>
      {panelButton}
      {headerAction.value === "share" && <ShareDialog conversation={conversation} />}
      <ForkDialog />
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
