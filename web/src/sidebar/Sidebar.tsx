/** The sidebar. On a narrow screen it is a drawer over the page. */

import { effect, signal } from "@preact/signals";
import {
  Bookmark,
  Brain,
  CalendarClock,
  ChevronsUpDown,
  LibraryBig,
  Plug,
  ScrollText,
  Settings,
  SquareKanban,
  SquarePen,
} from "lucide-preact";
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
import { clearSearch, focusSearch, SearchBox, SearchResults, searched } from "./SearchBox";
import "./sidebar.css";

const TAKES_ESCAPE = ".title-field, #search:not(:placeholder-shown)";

export const drawerOpen = signal(false);

function closeDrawer(): void {
  drawerOpen.value = false;
}

effect(() => route.value && closeDrawer());
const narrow = matchMedia("(width < 800px)");
narrow.addEventListener("change", closeDrawer);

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

  useWindowEvent("keydown", (event) => {
    const shortcut = event.key === "k" && (event.ctrlKey || event.metaKey) && !event.altKey;
    if (!shortcut || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    drawerOpen.value = narrow.matches;
    if (narrow.matches) requestAnimationFrame(focusSearch);
    else focusSearch();
  });

  // Capturing takes this Esc before the composer can read it as Stop.
  useWindowEvent(
    "keydown",
    (event) => {
      if (!open || !isSpareEscape(event) || (event.target as Element).matches(TAKES_ESCAPE)) return;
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
              onClick={clearSearch}
            >
              <SquarePen />
              New chat
            </a>
            <SearchBox />
            {searched.value ? (
              <SearchResults
                key={workspace.value.id}
                workspace={workspace.value.id}
                words={searched.value}
              />
            ) : (
              <div class="sidebar-scroller">
                <Links workspace={workspace.value.id} />
                {project ? <ProjectHeading project={project} /> : <ProjectList />}
                <ConversationList />
              </div>
            )}
          </>
        )}
        <AccountMenu />
      </nav>
    </>
  );
}

function Links({ workspace }: { workspace: string }) {
  const links = [
    { page: "tasks", label: "Tasks", Icon: SquareKanban, id: workspace },
    { page: "automations", label: "Automations", Icon: CalendarClock, id: workspace },
    { page: "bookmarks", label: "Bookmarks", Icon: Bookmark, id: workspace },
    { page: "library", label: "Library", Icon: LibraryBig, id: workspace },
    { page: "settings", label: "Skills", Icon: ScrollText, id: "skills" },
    { page: "settings", label: "Connectors", Icon: Plug, id: "connectors" },
    { page: "settings", label: "Memory", Icon: Brain, id: "memory" },
    { page: "settings", label: "Settings", Icon: Settings, id: "" },
  ];
  const here = links.filter(({ page }) => page === route.value.page);
  const current = here.find(({ id }) => id === route.value.id) ?? here.at(-1);
  return (
    <div class="sidebar-links">
      {links.map(({ page, label, Icon, id }) => (
        <a
          key={label}
          class="row"
          href={`/${page}/${id}`}
          aria-current={label === current?.label ? "page" : undefined}
        >
          <Icon />
          {label}
        </a>
      ))}
    </div>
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
