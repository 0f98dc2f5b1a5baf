/** The header's way into the side panel, and the place where the panel loads. */

import { PanelRight } from "lucide-preact";
import type { Conversation } from "../conversation/conversation";
import { routeProject } from "../projects/projects";
import { IconButton } from "../ui/Button";
import { onDemand, Waiting } from "../ui/lazy";
import { closePanel, isPanelOpen, openPanel } from "./state";

const panel = onDemand(() => import("./Panel"));

export function PanelButton({ conversation }: { conversation: Conversation }) {
  if (!conversation.id.value && !routeProject.value) return null;
  const open = isPanelOpen(conversation);
  return (
    <IconButton
      class="panel-button"
      icon={PanelRight}
      label="Side panel"
      aria-expanded={open}
      onPointerEnter={panel.start}
      onClick={() => (open ? closePanel : openPanel)(conversation)}
    />
  );
}

export function PanelArea({ conversation }: { conversation: Conversation | null }) {
  if (!conversation || !isPanelOpen(conversation)) return null;
  const Panel = panel.value?.default;
  if (Panel) return <Panel key={conversation.key} conversation={conversation} />;
  return panel.failed.value ? <Waiting for={panel} /> : null;
}
