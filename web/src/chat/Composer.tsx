/** Where a message is typed and sent, a row of Up next is edited, and a run is stopped. */

import { useComputed, useSignalEffect } from "@preact/signals";
import { ArrowUp, Pencil, ScrollText, Square } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { AttachButton } from "../attachments/AttachButton";
import { filesHoldSend } from "../attachments/draft";
import { stop } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { Button, IconButton } from "../ui/Button";
import { isKey, isSpareEscape } from "../ui/keys";
import { lazy } from "../ui/lazy";
import { Menu } from "../ui/Menu";
import { Spinner } from "../ui/Spinner";
import { useWindowEvent } from "../ui/useWindowEvent";
import { announceCommands } from "./announce";
import { endEdit, rescueEdit, saveEdit } from "./editing";
import { MemoryRing } from "./MemoryRing";
import { usePalette } from "./Palette";
import { EffortPicker, ModelPicker, PermissionsPicker } from "./Pickers";
import { helpOpen } from "./slash/help";
import { atOwnQuestion, enterSteers, isEmpty, isTouch, placeholder, submit } from "./submit";
import "./composer.css";

const Tray = lazy(() => import("../attachments/Tray"));
const Chips = lazy(() => import("../skills/Chips"));
const SkillItems = lazy(() => import("../skills/picking"));
const Help = lazy(() => import("./Help"));

/** More than enough text to bring the field to its greatest height. */
const SIZING_CHARACTERS = 3000;
const DOING = { compact: "Summarising conversation", clear: "Clearing conversation" };
const SKILLS_BUTTON = {
  small: true,
  class: "icon skills-button",
  icon: ScrollText,
  title: "Pick skills",
  "aria-label": "Pick skills",
};

type Props = { conversation: Conversation };

export function focusComposer(): void {
  document.getElementById("composer")?.focus();
}

/** For a button that is about to go. On a phone, focus would bring up the keyboard. */
export function keepFocus(): void {
  if (!isTouch()) focusComposer();
}

export function Composer({ conversation }: Props) {
  const editing = useComputed(() => !!conversation.edit.value).value;
  const command = useComputed(() => conversation.run.value?.command).value;
  const hasFiles = conversation.files.value.length + conversation.uploads.value.length > 0;
  useLayoutEffect(() => {
    // On a phone, focus would cover the conversation with the keyboard.
    if (!isTouch()) focusComposer();
    return announceCommands(conversation);
  }, [conversation]);
  useSignalEffect(() => rescueEdit(conversation));
  useWindowEvent("keydown", (event) => {
    if (!isSpareEscape(event) || event.repeat) return;
    if (editing) endEdit(conversation);
    else if (!command) void stop(conversation);
  });
  return (
    <div class="composer" data-editing={editing}>
      {command && (
        <p class="composer-status" role="status">
          <Spinner />
          {DOING[command]} <code>/{command}</code>
        </p>
      )}
      {!editing && <GuideOffer conversation={conversation} />}
      {hasFiles && !editing && <Tray conversation={conversation} />}
      <Skills conversation={conversation} />
      <Text conversation={conversation} />
      {editing ? <EditBar conversation={conversation} /> : <Bar conversation={conversation} />}
      {helpOpen.value && <Help />}
    </div>
  );
}

/** At a question, sending answers it. A finger has no modifier key with which to guide instead. */
function GuideOffer({ conversation }: Props) {
  const offered = useComputed(
    () => atOwnQuestion(conversation) && !!conversation.draft.value.trim(),
  ).value;
  if (!offered) return null;
  const guide = () => {
    focusComposer();
    submit(conversation, true);
  };
  return (
    <p class="composer-status guide-offer">
      Not your answer?
      <Button small variant="ghost" onClick={guide}>
        Send as guidance
      </Button>
    </p>
  );
}

function Skills({ conversation: { edit, refusal, skills } }: Props) {
  const names = edit.value ? edit.value.skills : skills.value;
  const change = (left: string[]) => {
    if (edit.value) edit.value = { ...edit.value, skills: left };
    else skills.value = left;
    refusal.value = "";
    keepFocus();
  };
  return names?.length ? <Chips names={names} onChange={change} /> : null;
}

function Text({ conversation }: Props) {
  const { draft, edit, refusal } = conversation;
  const palette = usePalette(conversation);
  const text = edit.value?.text ?? draft.value;
  const onKeyDown = (event: KeyboardEvent) => {
    if (palette.takes(event) || !isKey(event, "Enter") || event.shiftKey) return;
    event.preventDefault();
    const steer = event.ctrlKey || event.metaKey || (enterSteers(conversation) && !event.altKey);
    if (edit.value) void saveEdit(conversation);
    else submit(conversation, steer);
  };
  return (
    <div class="composer-text" data-text={text.slice(0, SIZING_CHARACTERS)}>
      {palette.list}
      <textarea
        id="composer"
        rows={1}
        aria-label="Message"
        placeholder={placeholder(conversation)}
        value={text}
        readOnly={edit.value?.saving}
        onInput={({ currentTarget: { value } }) => {
          if (edit.value) edit.value = { ...edit.value, text: value, changed: true };
          else draft.value = value;
          if (!value) refusal.value = ""; // What was refused has gone.
        }}
        onKeyDown={onKeyDown}
        {...palette.fieldProps}
      />
    </div>
  );
}

function Bar({ conversation }: Props) {
  return (
    <div class="composer-bar">
      <AttachButton conversation={conversation} />
      <Menu label="Skills" placement="top-start" trigger={SKILLS_BUTTON}>
        <SkillItems conversation={conversation} />
      </Menu>
      <PermissionsPicker conversation={conversation} />
      <span class="composer-space" />
      <ModelPicker conversation={conversation} />
      <EffortPicker conversation={conversation} />
      {conversation.id.value && <MemoryRing conversation={conversation} />}
      <Action conversation={conversation} />
    </div>
  );
}

function EditBar({ conversation }: Props) {
  const edit = conversation.edit.value;
  const finishBy = (finish: (conversation: Conversation) => unknown) => () => {
    finish(conversation);
    focusComposer();
  };
  return (
    <div class="composer-bar editing">
      <Pencil />
      <span class="composer-space truncate">Editing in Up next</span>
      <Button small variant="ghost" title="Esc" onClick={finishBy(endEdit)}>
        Cancel
      </Button>
      <Button
        small
        variant="primary"
        title="Enter"
        busy={edit?.saving}
        disabled={!edit?.text.trim()}
        onClick={finishBy(saveEdit)}
      >
        Save
      </Button>
    </div>
  );
}

function Action({ conversation }: Props) {
  const empty = useComputed(() => isEmpty(conversation)).value;
  const run = conversation.run.value;
  if (conversation.stopping.value)
    return (
      <Button class="composer-action" busy>
        Stopping
      </Button>
    );
  if (empty && run && !run.command) {
    return (
      <IconButton
        class="composer-action stop"
        variant="secondary"
        icon={Square}
        label="Stop"
        onClick={() => {
          keepFocus();
          void stop(conversation);
        }}
      />
    );
  }
  const onClick = (event: MouseEvent) => {
    focusComposer();
    submit(conversation, event.metaKey || event.ctrlKey);
  };
  return (
    <IconButton
      class="composer-action"
      variant="primary"
      icon={ArrowUp}
      label="Send"
      disabled={empty || filesHoldSend(conversation)}
      onClick={onClick}
    />
  );
}
