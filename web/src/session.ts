/** Who is signed in, and what they can pick from: workspaces and models. */

import { signal } from "@preact/signals";
import { api } from "./api/client";
import type { Me, Model, SandboxState, Workspace } from "./api/types";
import { refreshProjects } from "./projects/projects";
import { optimistically } from "./ui/optimistic";

export const me = signal<Me | null>(null);
export const workspaces = signal<Workspace[]>([]);
export const models = signal<Model[]>([]);
/** Why the agent has no tools, or "" when it has them. */
export const sandboxProblem = signal("");

export async function refreshModels(): Promise<void> {
  models.value = await api.all<Model>("models/");
}

export async function loadSession(): Promise<void> {
  const [person, spaces] = await Promise.all([
    api.get<Me>("me/"),
    api.all<Workspace>("workspaces/"),
    refreshModels(),
    refreshProjects(),
  ]);
  workspaces.value = spaces;
  me.value = person;
  // Chat works without either of these, so neither is waited for or reported.
  void Promise.allSettled([checkSandbox(), reportTimeZone(person)]);
}

async function checkSandbox(): Promise<void> {
  sandboxProblem.value = (await api.get<SandboxState>("sandbox/")).problem;
}

async function reportTimeZone(person: Me): Promise<void> {
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (time_zone !== person.time_zone) await api.patch("me/", { time_zone });
}

export function setPreference(change: Pick<Me, "show_tokens" | "enter_steers">): void {
  const next = me.value && { ...me.value, ...change };
  void optimistically(me, next, () => api.patch("me/", change));
}

export function capPermissions(id: string, max_permissions: Workspace["max_permissions"]): void {
  const changed = (change: Partial<Workspace>) =>
    workspaces.value.map((each) => (each.id === id ? { ...each, ...change } : each));
  void optimistically(workspaces, changed({ max_permissions }), async () => {
    workspaces.value = changed(await api.patch(`workspaces/${id}/`, { max_permissions }));
  });
}
