/** Sends a message. It shows at once, and returns to the composer if it is refused. */

import { batch } from "@preact/signals";
import { ApiError, api, explain, newKey, persist } from "../api/client";
import type { Receipt, State } from "../api/types";
import { previewed } from "../preview/page";
import { routeProject } from "../projects/projects";
import { putRow } from "../sidebar/rows";
import { expectChange } from "./connection";
import type { Conversation } from "./conversation";
import { adopt } from "./open";
import type { Outgoing } from "./outbox";

/** Later than this, a message that sent itself would be a surprise. */
const RESEND_WITHIN_MS = 10 * 60_000;

export function send(
  conversation: Conversation,
  text: string,
  { steer = false, command = false } = {},
): void {
  const { choices, copyFiles, outbox, refusal, run } = conversation;
  const waits = !!run.value || outbox.messages.value.length > 0;
  const shows = waits ? "row" : command ? null : "bubble";
  const doubtful = outbox.doubtful.value;
  const project = routeProject.value?.id;
  const files = command ? [] : conversation.files.value;
  const fresh = {
    key: newKey(),
    text,
    steer,
    files,
    copyFiles: copyFiles.value,
    skills: command ? [] : conversation.skills.value,
    page: previewed(conversation),
    choices: choices.value,
    project,
  };
  const request = doubtful && contentOf(doubtful) === contentOf(fresh) ? doubtful : fresh;
  batch(() => {
    refusal.value = "";
    if (!command) {
      conversation.files.value = [];
      conversation.uploads.value = [];
      conversation.skills.value = [];
      copyFiles.value = false;
    }
    outbox.doubtful.value = null;
    dispatch(conversation, { ...request, shows, sentAt: Date.now() });
  });
}

/** Goes on with a message whose page closed before the answer. Its key makes it count once. */
export function resume(conversation: Conversation, message: Outgoing): void {
  if (Date.now() - message.sentAt < RESEND_WITHIN_MS) {
    dispatch(conversation, { ...message, shows: null }); // The server's copy may be on screen.
  } else {
    conversation.outbox.doubtful.value = message;
    giveFilesBack(conversation, message);
    giveBack(conversation, message, "The page closed before the server confirmed it.");
  }
}

/** Puts text and skills back in the composer, ahead of whatever has been typed since. */
export function giveBack(
  { draft, skills, refusal }: Conversation,
  unsent: Pick<Outgoing, "text" | "skills">,
  reason: string,
): void {
  draft.value = [unsent.text, draft.value].filter(Boolean).join("\n\n");
  skills.value = [...new Set([...(unsent.skills ?? []), ...skills.value])];
  refusal.value = reason;
}

function giveFilesBack({ files, copyFiles }: Conversation, message: Outgoing): void {
  if (!message.files?.length) return;
  // Agreement covers the draft's files only if it covered each of them.
  copyFiles.value = !!message.copyFiles && (copyFiles.value || !files.value.length);
  files.value = [...message.files, ...files.value];
}

function contentOf({ text, project, files, copyFiles, skills }: Partial<Outgoing>) {
  return JSON.stringify([text, project, files?.map(({ id }) => id) ?? [], !!copyFiles, skills]);
}

function dispatch(conversation: Conversation, message: Outgoing): void {
  conversation.outbox.add(message, async () => {
    try {
      await (conversation.id.value ? post : create)(conversation, message);
    } catch (error) {
      batch(() => takeBack(conversation, message, error));
    }
  });
}

function bodyOf({
  text,
  steer,
  files,
  copyFiles,
  skills,
  page,
  choices: { model, effort },
}: Outgoing) {
  const ids = files?.map(({ id }) => id);
  return { text, steer, model, effort, skills, page, files: ids, copy_files: copyFiles };
}

async function post(conversation: Conversation, message: Outgoing): Promise<void> {
  const path = `conversations/${conversation.id.value}/messages/`;
  const { id } = await persist(() => api.post<Receipt>(path, bodyOf(message), message.key));
  conversation.outbox.accepted(message, id);
  expectChange();
}

async function create(conversation: Conversation, message: Outgoing): Promise<void> {
  const body = {
    workspace: conversation.startsIn,
    project: message.project,
    permissions: message.choices.permissions,
    message: bodyOf(message),
  };
  const state = await persist(() => api.post<State>("conversations/", body, message.key));
  batch(() => {
    conversation.apply(state);
    conversation.outbox.remove(message);
    adopt(conversation, state.id);
    putRow(state);
  });
}

function takeBack(conversation: Conversation, message: Outgoing, error: unknown): void {
  if (!conversation.outbox.remove(message)) return; // It arrived; only the answer was lost.
  if (error instanceof ApiError && error.passing) conversation.outbox.doubtful.value = message;
  giveFilesBack(conversation, message);
  giveBack(conversation, message, explain(error));
}
