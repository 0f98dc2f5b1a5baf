/** Where a message is typed and sent, and a run is stopped. */

import { useComputed } from "@preact/signals";
import { ArrowUp, Square } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { send, stop } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { Button, IconButton } from "../ui/Button";
import { isKey, isSpareEscape } from "../ui/keys";
import { useWindowEvent } from "../ui/useWindowEvent";
import { EffortPicker, ModelPicker, PermissionsPicker } from "./Pickers";
import "./composer.css";

/** More than enough text to bring the field to its greatest height. */
const SIZING_CHARACTERS = 3000;

type Props = { conversation: Conversation };

export function focusComposer(): void {
  document.getElementById("composer")?.focus();
}

function submit(conversation: Conversation): void {
  const text = conversation.draft.value.trim();
  if (!text || conversation.stopping.value) return;
  if (text === "/stop" && conversation.run.value) {
    conversation.draft.value = "";
    void stop(conversation);
  } else {
    send(conversation);
  }
}

export function Composer({ conversation }: Props) {
  useLayoutEffect(() => {
    // On a phone, focus would cover the conversation with the keyboard.
    if (!matchMedia("(pointer: coarse)").matches) focusComposer();
  }, []);
  useWindowEvent("keydown", (event) => {
    if (isSpareEscape(event)) void stop(conversation);
  });
  return (
    <div class="composer">
      <Text conversation={conversation} />
      <div class="composer-bar">
        <PermissionsPicker conversation={conversation} />
        <span class="composer-space" />
        <ModelPicker conversation={conversation} />
        <EffortPicker conversation={conversation} />
        <Action conversation={conversation} />
      </div>
    </div>
  );
}

function Text({ conversation }: Props) {
  const { draft, id, run } = conversation;
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isKey(event, "Enter") || event.shiftKey) return;
    event.preventDefault();
    submit(conversation);
  };
  const idlePrompt = id.value
    ? "Reply, or ask for something else"
    : "Ask a question, or hand over a task";
  return (
    <div class="composer-text" data-text={draft.value.slice(0, SIZING_CHARACTERS)}>
      <textarea
        id="composer"
        rows={1}
        aria-label="Message"
        placeholder={run.value ? "Add a message to go next" : idlePrompt}
        value={draft.value}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
        }}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}

function Action({ conversation }: Props) {
  const empty = useComputed(() => !conversation.draft.value.trim()).value;
  if (conversation.stopping.value)
    return (
      <Button class="composer-action" busy>
        Stopping
      </Button>
    );
  if (empty && conversation.run.value) {
    return (
      <IconButton
        class="composer-action stop"
        variant="secondary"
        icon={Square}
        label="Stop"
        onClick={() => stop(conversation)}
      />
    );
  }
  const onClick = () => {
    submit(conversation);
    focusComposer();
  };
  return (
    <IconButton
      class="composer-action"
      variant="primary"
      icon={ArrowUp}
      label="Send"
      disabled={empty}
      onClick={onClick}
    />
  );
}
