/** What Enter does with the composer's text, and the placeholder that says so beforehand. */

import { batch } from "@preact/signals";
import { filesHoldSend, isUploading } from "../attachments/draft";
import type { Conversation } from "../conversation/conversation";
import { send } from "../conversation/sending";
import { me } from "../session";
import { toast } from "../ui/Toasts";
import { commandIn, loadSkills, runCommand, skillsHere } from "./slash/commands";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";
export const isTouch = () => matchMedia("(pointer: coarse)").matches;

function inOwnTurn({ run: { value: run } }: Conversation): boolean {
  return !!run && !run.command && run.starter === me.value?.id;
}

export function atOwnQuestion(conversation: Conversation): boolean {
  const asked = conversation.run.value?.cards.some(({ kind }) => kind === "question");
  return !!asked && inOwnTurn(conversation) && !conversation.files.value.length;
}

/** At an open card, plain Enter answers or guides whatever the setting. */
export function enterSteers(conversation: Conversation): boolean {
  const atCard = !!conversation.run.value?.cards.some(({ subagent }) => !subagent);
  return !!me.value?.enter_steers && inOwnTurn(conversation) && !atCard;
}

export function isEmpty({ draft, files, skills }: Conversation): boolean {
  return !draft.value.trim() && !files.value.length && !skills.value.length;
}

export function submit(conversation: Conversation, steer: boolean): void {
  const draft = conversation.draft.value;
  // Pasted or restored text may name a skill before the palette has ever fetched them.
  const unsure = /^\s*[/$][a-z][\w-]*\s/i.test(draft) && !skillsHere() && !commandIn(draft.trim());
  if (unsure)
    void loadSkills().then(
      () => conversation.draft.value === draft && submitNow(conversation, steer),
    );
  else submitNow(conversation, steer);
}

function submitNow(conversation: Conversation, steer: boolean): void {
  if (isEmpty(conversation) || conversation.stopping.value) return;
  const typed = commandIn(conversation.draft.value.trim());
  if (typed) {
    runCommand(conversation, typed.command, typed.argument);
    if (!typed.command.skill) return;
    conversation.draft.value = typed.argument;
  }
  const text = conversation.draft.value.trim();
  if (filesHoldSend(conversation)) {
    if (isUploading(conversation)) toast("Files are still uploading. Send again when they are in.");
    return;
  }
  batch(() => {
    conversation.draft.value = "";
    send(conversation, text, { steer });
  });
}

export function placeholder(conversation: Conversation): string {
  const { edit, head, id, run, stopping } = conversation;
  const cards = run.value?.cards.flatMap(({ kind, subagent }) => (subagent ? [] : kind)) ?? [];
  if (edit.value) return "Edit the message";
  if (stopping.value) return "Stopping the turn…";
  if (cards.includes("question")) return "Answer the question in your own words";
  if (cards.includes("approval")) return "Guide the agent; the card stays open";
  if (enterSteers(conversation)) return "Steer this turn";
  if (inOwnTurn(conversation) && !isTouch())
    return `Queue a message, or ${MODIFIER}+Enter to steer`;
  if (run.value) return "Queue a message to go next";
  if (head.value?.held) return "Send a message and restart Up next";
  return id.value ? "Reply, or type / for commands" : "Ask a question, or hand over a task";
}
