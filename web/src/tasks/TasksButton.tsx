/** The header's way to the background tasks. It counts those that are unfinished. */

import { Activity } from "lucide-preact";
import type { Conversation } from "../conversation/conversation";
import { closePanel, isPanelOpen, panelOf, showTab } from "../panel/state";
import { Button } from "../ui/Button";
import "./tasks.css";

export function TasksButton({ conversation }: { conversation: Conversation }) {
  const count = conversation.head.value?.tasks.unfinished ?? 0;
  const { tab, details } = panelOf(conversation);
  const shown = isPanelOpen(conversation) && tab.value === "tasks" && !details.value.length;
  return (
    <Button
      variant="ghost"
      class={count ? "tasks-button" : "icon"}
      icon={Activity}
      title="Background tasks"
      aria-label={count ? `Background tasks: ${count} unfinished` : "Background tasks"}
      aria-expanded={shown}
      onClick={() => (shown ? closePanel(conversation) : showTab(conversation, "tasks"))}
    >
      {count > 0 && count}
    </Button>
  );
}
