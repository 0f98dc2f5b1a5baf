/** A conversation's title, renamed in place, its buttons and its menu. */

import { Ellipsis, RefreshCw, RotateCw, Share, Users } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { rename, restartSandbox, sync } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { PanelButton } from "../panel/PanelButton";
import { MoveChoices, ProjectCrumb } from "../projects/ProjectChoice";
import { ConversationItems } from "../sidebar/ConversationRow";
import { TopBar } from "../sidebar/TopBar";
import { TasksButton } from "../tasks/TasksButton";
import { Button } from "../ui/Button";
import { onDemand } from "../ui/lazy";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { focusComposer } from "./Composer";
import { ForkDialog } from "./ForkDialog";
import { endHeaderAction, headerAction, openShare, startRename } from "./headerActions";
import { TitleField } from "./TitleField";
import "./share.css";

const sharing = onDemand(() => import("./ShareDialog"));
const statusMenu = onDemand(() => import("../board/StatusMenu"));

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
  const ShareDialog = headerAction.value === "share" && sharing.value?.default;
  const StatusMenu = statusMenu.value?.default;
  return (
    <TopBar title={head.title}>
      <ProjectCrumb conversation={conversation} />
      {headerAction.value === "rename" ? (
        <TitleField title={head.title} onDone={finish} onLeave={focusComposer} />
      ) : (
        <h1 class="title">
          <button type="button" class="truncate" title="Rename" onClick={startRename}>
            {head.title || "Untitled"}
          </button>
        </h1>
      )}
      {StatusMenu && <StatusMenu row={head} />}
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
        trigger={{
          class: "icon",
          icon: Ellipsis,
          "aria-label": label,
          onPointerEnter: ConversationItems.preload,
          onFocus: ConversationItems.preload,
        }}
      >
        <ConversationItems row={head} onRename={startRename}>
          <MenuGroup>
            {head.checkout && (
              <MenuItem
                icon={RefreshCw}
                hint="Brings in the base branch"
                onSelect={() => sync(conversation)}
              >
                Sync
              </MenuItem>
            )}
            <MenuItem
              icon={RotateCw}
              hint="Ends its processes and keeps its files"
              onSelect={() => restartSandbox(conversation)}
            >
              Restart sandbox
            </MenuItem>
          </MenuGroup>
          <MoveChoices conversation={conversation} />
        </ConversationItems>
      </Menu>
      {panelButton}
      {ShareDialog && <ShareDialog conversation={conversation} />}
      <ForkDialog />
    </TopBar>
  );
}
