/** Archives, restores and deletes, and moves the view off what has gone. */

import { api, type Page } from "../api/client";
import type { Project, Row, Schemas, State } from "../api/types";
import { openConversation, visit } from "../conversation/open";
import { shelf } from "../conversation/shelf";
import { projects } from "../projects/projects";
import { navigate, route } from "../router";
import { dropRow, putRow, refreshRows } from "../sidebar/rows";

const isOpen = (id: string) => route.value.page === "conversation" && route.value.id === id;

export async function setArchived(id: string, archived: boolean): Promise<void> {
  const state = await api.post<State>(`conversations/${id}/${archived ? "archive" : "restore"}/`);
  putRow(state);
  // The answer holds only this change, which is of use to a view that has all before it.
  const conversation = visit(id);
  if (conversation.seq === state.seq - 1) conversation.apply(state);
}

export async function deleteConversation(row: Row, keepShares: boolean): Promise<void> {
  const next = isOpen(row.id) && (await nextAfter(row));
  await api.delete(`conversations/${row.id}/?keep_shares=${keepShares}`);
  if (next && isOpen(row.id)) navigate(next, { replace: true });
  forget(row.id);
}

export async function purge(id: string): Promise<void> {
  await api.post(`conversations/${id}/purge/`);
  forget(id);
}

export async function removeProject(project: Project, keepShares: boolean): Promise<void> {
  const { id, workspace } = project;
  const isInView = route.value.id === id || openConversation.value?.head.value?.project === id;
  await api.delete(`projects/${id}/?keep_shares=${keepShares}`);
  if (isInView) navigate(`/w/${workspace}`, { replace: true });
  projects.value = projects.value.filter((each) => each.id !== id);
  void refreshRows();
}

/** Repeats a call that takes some conversations at a time, and returns how many it took in all. */
export async function toTheEnd(path: string, body?: unknown): Promise<number> {
  const { done, more } = await api.post<Schemas["Progress"]>(path, body);
  return more ? done + (await toTheEnd(path, body)) : done;
}

async function nextAfter({ id, workspace, project }: Row): Promise<string> {
  if (!project) return `/w/${workspace}`;
  const { results } = await api.get<Page<Row>>(`conversations/?project=${project}`);
  const next = results.find((each) => each.id !== id);
  return next ? `/c/${next.id}` : `/p/${project}`;
}

function forget(id: string): void {
  dropRow(id);
  visit(id).gone.value = true;
  shelf.put(id, null);
}
