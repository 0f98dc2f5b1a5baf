/** The pages of Settings, in the order of its navigation. Each is at `/settings/NAME`. */

import { Archive, Boxes, Globe, Import, Link, type LucideIcon } from "lucide-preact";
import type { ComponentType } from "preact";
import { lazy } from "../ui/lazy";

/** Workspace pages are about the open workspace. Site pages are for site admins. */
export type Group = "personal" | "workspace" | "site";
export type SettingsPage = ReturnType<typeof page>;

function page(
  group: Group,
  name: string,
  title: string,
  icon: LucideIcon,
  load: () => Promise<{ default: ComponentType }>,
) {
  return { group, name, title, icon, path: `/settings/${name}`, Body: lazy(load) };
}

export const PAGES = [
  page("personal", "links", "Share links", Link, () => import("../shares/LinksPage")),
  page("personal", "import", "Import", Import, () => import("../transfer/ImportPage")),
  page("workspace", "archived", "Archived", Archive, () => import("../tidying/ArchivedPage")),
  page("workspace", "network", "Network", Globe, () => import("../network/NetworkPage")),
  page("site", "models", "Models", Boxes, () => import("../models/ModelsPage")),
];
