/** The strip above a page. It names the browser's tab, and opens the sidebar on a narrow screen. */

import { PanelLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { IconButton } from "../ui/Button";
import { drawerOpen } from "./Sidebar";

export function TopBar({ title, children }: { title: string; children?: ComponentChildren }) {
  useLayoutEffect(() => {
    document.title = title ? `${title} · CubePlex` : "CubePlex";
  }, [title]);
  const openDrawer = () => {
    drawerOpen.value = true;
  };
  return (
    <header class="top-bar">
      <IconButton
        class="drawer-button"
        icon={PanelLeft}
        label="Open sidebar"
        onClick={openDrawer}
      />
      {children}
    </header>
  );
}
