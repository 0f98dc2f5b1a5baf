/** The sidebar. On a narrow screen it is a drawer over the page. */

import { effect, signal } from "@preact/signals";
import { ChevronsUpDown, LibraryBig, SquarePen } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { workspace } from "../conversation/open";
import { ProjectHeading, ProjectList } from "../projects/ProjectList";
import { shownProject } from "../projects/projects";
import { navigate, route } from "../router";
import { workspaces } from "../session";
import { isSpareEscape } from "../ui/keys";
import { Logo } from "../ui/Logo";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { useWindowEvent } from "../ui/useWindowEvent";
import { AccountMenu } from "./AccountMenu";
import { ConversationList } from "./ConversationList";
import "./sidebar.css";

export const drawerOpen = signal(false);

function closeDrawer(): void {
  drawerOpen.value = false;
}

effect(() => route.value && closeDrawer());
matchMedia("(width < 800px)").addEventListener("change", closeDrawer);

export function Sidebar() {
  const open = drawerOpen.value;
  const project = shownProject.value;
  const newChat = useRef<HTMLAnchorElement>(null);

  useLayoutEffect(() => {
    if (!open) return;
    newChat.current?.focus();
    return () =>
      void requestAnimationFrame(() =>
        document.querySelector<HTMLElement>(".drawer-button")?.focus(),
      );
  }, [open]);

  // The link to the page that is already open changes no route.
  useWindowEvent("click", ({ target }) => {
    if ((target as Element).closest(".sidebar a")) closeDrawer();
  });

  // Capturing takes this Esc before the composer can read it as Stop.
  useWindowEvent(
    "keydown",
    (event) => {
      if (!open || !isSpareEscape(event)) return;
      event.preventDefault();
      closeDrawer();
    },
    true,
  );

  return (
    <>
      {open && (
        <button type="button" class="scrim" aria-label="Close sidebar" onClick={closeDrawer} />
      )}
      <nav class="sidebar" data-open={open} aria-label="Sidebar">
        <WorkspaceMenu />
        {workspace.value && (
          <>
            <a
              ref={newChat}
              class="button secondary new-chat"
              href={project ? `/p/${project.id}` : `/w/${workspace.value.id}`}
            >
              <SquarePen />
              New chat
            </a>
            <a
              class="button ghost sidebar-link"
              href={`/library/${workspace.value.id}`}
              aria-current={route.value.page === "library" ? "page" : undefined}
            >
              <LibraryBig />
              Library
            </a>
            {project ? <ProjectHeading project={project} /> : <ProjectList />}
            <ConversationList />
          </>
        )}
        <AccountMenu />
      </nav>
    </>
  );
}

function WorkspaceMenu() {
  const current = workspace.value;
  const face = (
    <>
      <Logo size={22} />
      <span class="truncate">{current?.name ?? "CubePlex"}</span>
      <ChevronsUpDown />
    </>
  );
  return (
    <Menu
      label="Workspaces"
      trigger={{ class: "sidebar-button workspace-button", children: face, disabled: !current }}
    >
      <MenuGroup label="Workspaces">
        {workspaces.value.map(({ id, name }) => (
          <MenuItem key={id} checked={id === current?.id} onSelect={() => navigate(`/w/${id}`)}>
            {name}
          </MenuItem>
        ))}
      </MenuGroup>
    </Menu>
  );
}
