/** Which conversation and workspace the address names. Visited conversations are kept. */

import { batch, computed, effect, untracked } from "@preact/signals";
import { routeProject } from "../projects/projects";
import { remembered } from "../remembered";
import { navigate, route } from "../router";
import { workspaces } from "../session";
import { Conversation } from "./conversation";

const KEPT = 50;
const visited = new Map<string, Conversation>();
const newChats = new Map<string, Conversation>();
const lastWorkspace = remembered<string>("workspace", "");

const findWorkspace = (id?: string | null) => workspaces.value.find((each) => each.id === id);

export function visit(id: string): Conversation {
  const conversation = visited.get(id) ?? new Conversation(null);
  conversation.id.value = id;
  visited.delete(id); // A map keeps the order of insertion, so the stalest comes first.
  visited.set(id, conversation);
  const stalest = [...visited].slice(0, -KEPT).filter(([, each]) => !each.draft.value);
  for (const [staleId] of stalest) visited.delete(staleId);
  return conversation;
}

function newChat(workspace: string): Conversation {
  const conversation = newChats.get(workspace) ?? new Conversation(workspace);
  newChats.set(workspace, conversation);
  return conversation;
}

export const openConversation = computed(() => {
  const { page, id } = route.value;
  if (page === "conversation") return untracked(() => visit(id));
  const startsIn = page === "workspace" ? id : routeProject.value?.workspace;
  return startsIn && findWorkspace(startsIn) ? newChat(startsIn) : null;
});

export const workspace = computed(() => {
  const open = openConversation.value;
  return (
    findWorkspace(open?.head.value?.workspace ?? open?.startsIn) ??
    findWorkspace(route.value.id) ??
    findWorkspace(lastWorkspace.value) ??
    workspaces.value[0]
  );
});

/** For a page whose address names no workspace. */
export function chooseWorkspace(id: string): void {
  lastWorkspace.value = id;
}

effect(() => {
  if (workspace.value) lastWorkspace.value = workspace.value.id;
});

/** Gives a new chat its id, and moves to its address if the person is still looking at it. */
export function adopt(conversation: Conversation, id: string): void {
  const isOpen = openConversation.value === conversation;
  visited.set(id, conversation);
  newChats.delete(conversation.startsIn ?? "");
  batch(() => {
    conversation.id.value = id;
    if (isOpen) navigate(`/c/${id}`);
  });
}
