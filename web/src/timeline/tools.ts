/** How each tool's calls are put into words. A tool that is not listed shows by its name. */

import {
  Activity,
  BookOpenText,
  Bot,
  Brain,
  FilePen,
  FilePlus,
  FileText,
  FolderSearch,
  GitPullRequest,
  Globe,
  Image,
  type LucideIcon,
  MessageCircleQuestion,
  MousePointerClick,
  Plug,
  Presentation,
  RefreshCw,
  ScrollText,
  Search,
  SquareTerminal,
  TextSearch,
  Wrench,
} from "lucide-preact";
import type { Block } from "../api/types";
import { BROWSER_ACTIONS } from "../desktop/wording";

type Wording = {
  icon: LucideIcon;
  /** Before it has happened, and after. */
  verbs: [string, string];
  /** The argument that the row shows. */
  target?: string;
};

const ACTION = /"action"\s*:\s*"(\w+)"/;
const TOOLS: Record<string, Wording> = {
  bash: { icon: SquareTerminal, verbs: ["Run", "Ran"], target: "command" },
  read: { icon: FileText, verbs: ["Read", "Read"], target: "path" },
  write: { icon: FilePlus, verbs: ["Write", "Wrote"], target: "path" },
  edit: { icon: FilePen, verbs: ["Edit", "Edited"], target: "path" },
  glob: { icon: FolderSearch, verbs: ["Find files", "Looked for"], target: "pattern" },
  grep: { icon: TextSearch, verbs: ["Search for", "Searched for"], target: "pattern" },
  present: { icon: Presentation, verbs: ["Present", "Presented"], target: "path" },
  pull_request: {
    icon: GitPullRequest,
    verbs: ["Push to pull request", "Pushed to pull request"],
    target: "title",
  },
  web_search: { icon: Search, verbs: ["Search the web", "Searched the web"], target: "query" },
  read_page: { icon: Globe, verbs: ["Read page", "Read page"], target: "url" },
  generate_image: { icon: Image, verbs: ["Generate image", "Generated image"], target: "title" },
  browser: { icon: MousePointerClick, verbs: ["Use the browser", "Used the browser"] },
  browser_read: { icon: MousePointerClick, verbs: ["Read the page", "Read the page"] },
  task: { icon: Activity, verbs: ["Check a task", "Checked a task"] },
  delegate: { icon: Bot, verbs: ["Delegate to", "Delegated to"], target: "name" },
  subagent: { icon: Bot, verbs: ["Direct subagent", "Directed subagent"], target: "name" },
  ask: { icon: MessageCircleQuestion, verbs: ["Ask for input", "Asked for input"] },
  recall: { icon: Brain, verbs: ["Search memories", "Searched memories"], target: "query" },
  remember: { icon: Brain, verbs: ["Remember", "Remembered"], target: "text" },
  forget: { icon: Brain, verbs: ["Forget a memory", "Forgot a memory"] },
  search_conversations: {
    icon: TextSearch,
    verbs: ["Search conversations", "Searched conversations"],
    target: "query",
  },
  read_conversation: { icon: BookOpenText, verbs: ["Read a conversation", "Read a conversation"] },
  list_artifacts: {
    icon: Presentation,
    verbs: ["List artifacts", "Listed artifacts"],
    target: "query",
  },
  read_artifact: {
    icon: FileText,
    verbs: ["Read an artifact", "Read an artifact"],
    target: "file",
  },
  skill: { icon: ScrollText, verbs: ["Read skill", "Read skill"], target: "name" },
  search_connectors: { icon: Plug, verbs: ["Find a tool", "Looked for a tool"], target: "query" },
  call_connector: { icon: Plug, verbs: ["Use a connector", "Used a connector"] },
  sync: { icon: RefreshCw, verbs: ["Sync the branch", "Synced the branch"] },
  reread: { icon: BookOpenText, verbs: ["Reread history", "Reread history"], target: "contains" },
};

const DIRECTIONS = new Map<string, Wording["verbs"]>([
  ["steer", ["Steer", "Steered"]],
  ["continue", ["Continue", "Continued"]],
  ["stop", ["Stop", "Stopped"]],
  ["wait", ["Wait for subagents", "Waited for subagents"]],
]);

/** For a connector's tool, the connector and the tool. */
function connectorOf({ name, text }: Omit<Block, "type">): string[] | undefined {
  const whole = name === "call_connector" ? text.match(/"tool"\s*:\s*"([\w-]+)"/)?.[1] : name;
  return whole?.match(/^([^_]+)__(.+)/)?.slice(1);
}

export function wordingOf({ name, text }: Block): Wording {
  const connector = connectorOf({ name, text })?.[0]?.replaceAll("-", " ");
  if (connector) return { icon: Plug, verbs: [`Use ${connector}`, `Used ${connector}`] };
  const action = name === "browser" && BROWSER_ACTIONS.get(text.match(ACTION)?.[1] ?? "");
  if (action) return { icon: MousePointerClick, verbs: [action[0], action[1]], target: action[2] };
  const verbs = name === "subagent" && DIRECTIONS.get(text.match(ACTION)?.[1] ?? "");
  if (verbs) return { icon: Bot, verbs, target: "name" };
  const verb = name || "Tool";
  return (Object.hasOwn(TOOLS, verb) && TOOLS[verb]) || { icon: Wrench, verbs: [verb, verb] };
}

/** A call's arguments as text, by name. Those that are not a JSON object are given whole. */
export function argumentsOf({ name, text }: Omit<Block, "type">): [string, string][] {
  try {
    const whole = JSON.parse(text);
    const parsed: unknown = name === "call_connector" ? (whole.arguments ?? {}) : whole;
    if (parsed && typeof parsed === "object") {
      return Object.entries(parsed).map(([name, value]) => [
        name,
        typeof value === "string" ? value : JSON.stringify(value, null, 2),
      ]);
    }
  } catch {
    // The model's text was cut off, or was never JSON.
  }
  return [["arguments", text]];
}

/** The start of a call's main argument. It is found by pattern, since the JSON may be unfinished. */
export function targetOf(call: Block): string {
  const tool = connectorOf(call)?.[1];
  if (tool) return tool;
  const name = wordingOf(call).target;
  const start =
    name && call.text.match(`"${name}"\\s*:\\s*"((?:[^"\\\\]|\\\\[^u]|\\\\u\\w{4}){0,300})`)?.[1];
  try {
    return JSON.parse(`"${start ?? ""}"`);
  } catch {
    return "";
  }
}
