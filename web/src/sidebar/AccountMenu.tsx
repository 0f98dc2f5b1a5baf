/** The menu at the foot of the sidebar: Settings, Django admin and signing out. */

import { ChevronsUpDown, LogOut, Settings, Wrench } from "lucide-preact";
import { forgetDrafts } from "../conversation/shelf";
import { me } from "../session";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";

function signOut(): void {
  forgetDrafts();
  document.querySelector<HTMLFormElement>("#sign-out")?.submit();
}

export function AccountMenu() {
  if (!me.value) return null;
  const { email, site_admin } = me.value;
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
        <MenuItem icon={Settings} href="/settings/profile">
          Settings
        </MenuItem>
        {site_admin && (
          <MenuItem icon={Wrench} href="/admin/">
            Django admin
          </MenuItem>
        )}
      </MenuGroup>
      <MenuGroup>
        <MenuItem icon={LogOut} onSelect={signOut}>
          Sign out
        </MenuItem>
      </MenuGroup>
    </Menu>
  );
}
