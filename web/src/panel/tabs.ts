/** The side panel's tabs, in order. */

import { Activity, AppWindow, Bot, Folder, Globe, type LucideIcon, Monitor } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Conversation } from "../conversation/conversation";
import { BrowserTab, DesktopTab } from "../desktop/tabs";
import { PreviewTab } from "../preview/PreviewTab";
import { AgentsTab } from "../subagents/AgentsTab";
import { TasksTab } from "../tasks/TasksTab";
import { FilesTab } from "./files/FilesTab";

type Tab = {
  name: string;
  label: string;
  icon: LucideIcon;
  View: ComponentType<{ conversation: Conversation }>;
};

export const TABS: Tab[] = [
  { name: "files", label: "Files", icon: Folder, View: FilesTab },
  { name: "preview", label: "Preview", icon: AppWindow, View: PreviewTab },
  { name: "browser", label: "Browser", icon: Globe, View: BrowserTab },
  { name: "desktop", label: "Desktop", icon: Monitor, View: DesktopTab },
  { name: "tasks", label: "Tasks", icon: Activity, View: TasksTab },
  { name: "agents", label: "Agents", icon: Bot, View: AgentsTab },
];
