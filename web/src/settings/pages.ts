/** The pages of Settings, in the order of its navigation. Each is at `/settings/NAME`. */

import {
  Archive,
  Boxes,
  Brain,
  Building2,
  Folder,
  Globe,
  Import,
  KeyRound,
  LayoutGrid,
  Link,
  type LucideIcon,
  Plug,
  ScrollText,
  ShieldCheck,
  Telescope,
  UserRound,
  Users,
  Webhook,
} from "lucide-preact";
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
  page("personal", "profile", "Profile", UserRound, () => import("./ProfilePage")),
  page("personal", "tokens", "API tokens", KeyRound, () => import("../tokens/TokensPage")),
  page("personal", "workspaces", "Workspaces", LayoutGrid, () => import("./WorkspacesPage")),
  page("personal", "links", "Share links", Link, () => import("../shares/LinksPage")),
  page("personal", "import", "Import", Import, () => import("../transfer/ImportPage")),
  page("workspace", "general", "General", Building2, () => import("./GeneralPage")),
  page("workspace", "members", "Members", Users, () => import("./MembersPage")),
  page("workspace", "projects", "Projects", Folder, () => import("./ProjectsPage")),
  page("workspace", "memory", "Memory", Brain, () => import("../memories/MemoryPage")),
  page("workspace", "skills", "Skills", ScrollText, () => import("../skills/SkillsPage")),
  page("workspace", "connectors", "Connectors", Plug, () => import("../connectors/ConnectorsPage")),
  page("workspace", "webhooks", "Webhooks", Webhook, () => import("../webhooks/WebhooksPage")),
  page("workspace", "archived", "Archived", Archive, () => import("../tidying/ArchivedPage")),
  page("workspace", "network", "Network", Globe, () => import("../network/NetworkPage")),
  page(
    "workspace",
    "service-tokens",
    "Service tokens",
    KeyRound,
    () => import("../tokens/ServiceTokensPage"),
  ),
  page("site", "models", "Models", Boxes, () => import("../models/ModelsPage")),
  page(
    "site",
    "services",
    "Search and images",
    Telescope,
    () => import("../services/ServicesPage"),
  ),
  page("site", "policy", "Policy", ShieldCheck, () => import("./PolicyPage")),
];
