/** The projects that this person can open, and the one that the sidebar is showing. */

import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import type { Project } from "../api/types";
import { route } from "../router";

const POLL_MS = 1000;

export const projects = signal<Project[]>([]);
/** The project whose settings are open, or "new". */
export const editedProject = signal<string | null>(null);
const shownId = signal<string | null>(null);

export function findProject(id?: string | null): Project | undefined {
  return projects.value.find((project) => project.id === id);
}

export function projectsIn(workspace?: string): Project[] {
  const here = projects.value.filter((project) => project.workspace === workspace);
  return here.toSorted((a, b) => a.name.localeCompare(b.name));
}

/** Where a new chat starts. */
export const routeProject = computed(() =>
  route.value.page === "project" ? findProject(route.value.id) : undefined,
);
/** It stays while the person moves between that project's conversations. */
export const shownProject = computed(() => findProject(shownId.value));

export function showAllConversations(): void {
  shownId.value = null;
}

export function editProject(id: string | null): void {
  editedProject.value = id;
}

export async function refreshProjects(): Promise<void> {
  projects.value = await api.all<Project>("projects/");
}

export function putProject(project: Project): void {
  projects.value = [...projects.value.filter(({ id }) => id !== project.id), project];
}

/** For news that may have been missed. The list that is held will do if this fails. */
export function recheckProjects(): void {
  refreshProjects().catch(() => {});
}

effect(() => {
  const { page, id } = route.value;
  if (page === "project" || page === "workspace") shownId.value = page === "project" ? id : null;
});

effect(() => {
  if (!projects.value.some((project) => project.status === "preparing")) return;
  const timer = setInterval(recheckProjects, POLL_MS);
  return () => clearInterval(timer);
});

addEventListener("focus", recheckProjects);
