/** Who is signed in, and what they can pick from: workspaces and models. */

import { signal } from "@preact/signals";
import { api } from "./api/client";
import type { Me, Model, SandboxState, Workspace } from "./api/types";
import { refreshProjects } from "./projects/projects";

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

export const browserTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

async function reportTimeZone({ time_zone, time_zone_chosen }: Me): Promise<void> {
  if (time_zone_chosen || time_zone === browserTimeZone) return;
  await api.patch("me/", { time_zone: browserTimeZone });
}

/** For news of a role or a removal. The list that is held will do if this fails. */
export async function recheckWorkspaces(): Promise<void> {
  workspaces.value = await api.all<Workspace>("workspaces/").catch(() => workspaces.value);
}
