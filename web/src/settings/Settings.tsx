/** The frame of Settings: its navigation, which is a menu on a narrow screen, and one page. */

import { ChevronDown } from "lucide-preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { workspace } from "../conversation/open";
import { navigate } from "../router";
import { me, recheckWorkspaces } from "../session";
import { TopBar } from "../sidebar/TopBar";
import { Empty } from "../ui/Empty";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { type Group, PAGES, type SettingsPage } from "./pages";
import "./frame.css";

type Groups = { group: string; label: string; pages: SettingsPage[] }[];

function shownGroups(): Groups {
  const labels: Record<Group, string | undefined> = {
    personal: "Personal",
    workspace: workspace.value?.name,
    site: me.value?.site_admin ? "Site" : undefined,
  };
  return Object.entries(labels).flatMap(([group, label]) => {
    const pages = PAGES.filter((page) => page.group === group);
    return label && pages.length ? [{ group, label, pages }] : [];
  });
}

export default function Settings({ name }: { name: string }) {
  const groups = shownGroups();
  const pages = groups.flatMap((group) => group.pages);
  const open = name ? pages.find((page) => page.name === name) : pages[0];
  useLayoutEffect(() => {
    if (!name && open) navigate(open.path, { replace: true });
  }, [name]);
  useEffect(() => void recheckWorkspaces(), []);

  return (
    <div class="settings">
      <Navigation groups={groups} open={open} />
      <div class="settings-body">
        <TopBar title={open?.title ?? "Settings"}>
          <PageMenu groups={groups} open={open} />
        </TopBar>
        {open ? (
          <open.Body key={open.group === "workspace" && workspace.value?.id} />
        ) : (
          <Empty title="Page not found">There is no such page, or you may not see it.</Empty>
        )}
      </div>
    </div>
  );
}

function Navigation({ groups, open }: { groups: Groups; open?: SettingsPage }) {
  return (
    <nav class="settings-nav" aria-label="Settings">
      <strong>Settings</strong>
      {groups.map(({ group, label, pages }) => (
        <div key={group}>
          <p id={`settings-${group}`} class="truncate">
            {label}
          </p>
          <ul aria-labelledby={`settings-${group}`}>
            {pages.map((page) => (
              <li key={page.name}>
                <a
                  class="button ghost"
                  href={page.path}
                  aria-current={page === open ? "page" : undefined}
                >
                  <page.icon />
                  {page.title}
                </a>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}

function PageMenu({ groups, open }: { groups: Groups; open?: SettingsPage }) {
  const face = (
    <>
      Settings
      <ChevronDown />
    </>
  );
  return (
    <Menu label="Settings" trigger={{ class: "settings-menu", children: face }}>
      {groups.map(({ group, label, pages }) => (
        <MenuGroup key={group} label={label}>
          {pages.map((page) => (
            <MenuItem key={page.name} icon={page.icon} href={page.path} checked={page === open}>
              {page.title}
            </MenuItem>
          ))}
        </MenuGroup>
      ))}
    </Menu>
  );
}
