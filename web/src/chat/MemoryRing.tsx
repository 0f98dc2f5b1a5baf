/** The Conversation memory ring: how full the selected model's window was at the last call. */

import { useState } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { send } from "../conversation/sending";
import { Button } from "../ui/Button";
import { Popover } from "../ui/Popover";
import { selectedModel } from "./Pickers";

const AMBER_FROM = 60;
const RED_FROM = 85;

type Props = { conversation: Conversation };

export function MemoryRing({ conversation }: Props) {
  const memory = conversation.head.value?.memory;
  const model = selectedModel(conversation);
  if (!memory || !model) return null;

  const percent = Math.max(Math.floor((100 * memory.tokens) / model.window), memory.tokens && 1);
  const reading = memory.summarised ? "Summarised" : `${percent}%`;
  const tokens = memory.summarised
    ? "It is measured again at the next reply"
    : `${memory.tokens.toLocaleString()} of ${model.window.toLocaleString()} tokens`;
  const trigger = {
    small: true,
    class: "memory",
    title: `Conversation memory: ${tokens}`,
    "aria-label": `Conversation memory: ${reading}`,
    "data-tone": percent >= RED_FROM ? "error" : percent >= AMBER_FROM ? "warning" : undefined,
    children: (
      <>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6.5" />
          <circle cx="8" cy="8" r="6.5" pathLength={100} stroke-dasharray={`${percent} 100`} />
        </svg>
        {reading}
      </>
    ),
  };
  return (
    <Popover label="Conversation memory" placement="top-end" trigger={trigger}>
      <div class="memory-panel">
        <h2>
          Conversation memory <span>{reading}</span>
        </h2>
        <p class="muted">{tokens}</p>
        <Summarise conversation={conversation} />
      </div>
    </Popover>
  );
}

function Summarise({ conversation }: Props) {
  const [asking, setAsking] = useState(false);
  const run = conversation.run.value;
  const close = ({ currentTarget }: { currentTarget: Element }) =>
    currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
  const onClick = (event: MouseEvent & { currentTarget: Element }) => {
    if (!asking) setAsking(true);
    else if (event.detail < 2) {
      // The second half of a double click is no confirmation.
      close(event);
      send(conversation, "/compact", { command: true });
    }
  };
  return (
    <>
      <p aria-live="polite">
        {asking
          ? `Summarise ${run ? "after this turn" : "now"}? The agent will work from the summary, and may miss details unless it rereads them. You can still read everything.`
          : `The model holds only so much of a conversation at once. At ${RED_FROM}%, the agent summarises the older part by itself and carries on.`}
      </p>
      <footer>
        {asking && (
          <Button small variant="ghost" onClick={close}>
            Cancel
          </Button>
        )}
        <Button
          key="summarise"
          small
          variant={asking ? "primary" : "secondary"}
          disabled={!!run?.command || conversation.stopping.value}
          onClick={onClick}
        >
          {asking ? "Summarise" : "Summarise now"}
        </Button>
      </footer>
    </>
  );
}
