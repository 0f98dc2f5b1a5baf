/** The menu at the foot of the sidebar: personal settings, admin pages and signing out. */

import {
  Boxes,
  ChevronsUpDown,
  CornerDownLeft,
  Gauge,
  Globe,
  KeyRound,
  LogOut,
  Monitor,
  Moon,
  Settings2,
  Sun,
} from "lucide-preact";
import { PERMISSION_MODES } from "../chat/permissions";
import { workspace } from "../conversation/open";
import { forgetDrafts } from "../conversation/shelf";
import { capPermissions, me, setPreference } from "../session";
import { setTheme, theme } from "../theme";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";

const THEMES = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
];

function signOut(): void {
  forgetDrafts();
  document.querySelector<HTMLFormElement>("#sign-out")?.submit();
}

export function AccountMenu() {
  if (!me.value) return null;
  const { email, enter_steers, site_admin, show_tokens } = me.value;
  const name = me.value.name || email;
  const face = (
    <>
      <span class="avatar" aria-hidden="true">
        {[...name][0]}
      </span>
      <span class="visually-hidden">Account: </span>
      <span class="truncate">{name}</span>
      <ChevronsUpDown />
    </>
  );
  return (
    <Menu
      label="Account"
      placement="top-start"
      trigger={{ class: "sidebar-button account-button", children: face }}
    >
      <MenuGroup label={email}>
        <MenuItem
          icon={Gauge}
          toggle
          checked={show_tokens}
          onSelect={() => setPreference({ show_tokens: !show_tokens })}
        >
          Show tokens
        </MenuItem>
        <MenuItem
          icon={CornerDownLeft}
          toggle
          checked={!!enter_steers}
          hint="Instead of adding to Up next"
          onSelect={() => setPreference({ enter_steers: !enter_steers })}
        >
          Enter steers a turn
        </MenuItem>
        <MenuItem icon={Globe} href="/settings/network">
          Network
        </MenuItem>
        {site_admin && (
          <>
            <MenuItem icon={Boxes} href="/settings/models">
              Models
            </MenuItem>
            <MenuItem icon={Settings2} href="/admin/">
              Admin
            </MenuItem>
          </>
        )}
      </MenuGroup>
      <MenuGroup label="Theme">
        {THEMES.map(({ value, label, icon }) => (
          <MenuItem
            key={value}
            icon={icon}
            checked={theme.value === value}
            onSelect={() => setTheme(value)}
          >
            {label}
          </MenuItem>
        ))}
      </MenuGroup>
      <PermissionCap />
      <MenuGroup>
        <MenuItem icon={KeyRound} href="/accounts/password/change/">
          Change password
        </MenuItem>
        <MenuItem icon={LogOut} onSelect={signOut}>
          Sign out
        </MenuItem>
      </MenuGroup>
    </Menu>
  );
}

function PermissionCap() {
  if (!workspace.value?.can_manage) return null;
  const { id, name, max_permissions } = workspace.value;
  return (
    <MenuGroup label={`Permission cap in ${name}`}>
      {PERMISSION_MODES.map(({ value, label, icon }) => (
        <MenuItem
          key={value}
          icon={icon}
          checked={max_permissions === value}
          onSelect={() => capPermissions(id, value)}
        >
          {label}
        </MenuItem>
      ))}
    </MenuGroup>
  );
}
