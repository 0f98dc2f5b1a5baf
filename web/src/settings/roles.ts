/** The roles in words. */

import type { Workspace } from "../api/types";

export const ROLES: Record<string, { label: string; hint: string }> = {
  owner: { label: "Owner", hint: "An admin who can also make and remove owners." },
  admin: { label: "Admin", hint: "Manages the workspace and its members." },
  member: { label: "Member", hint: "Has conversations and projects." },
} satisfies Record<Workspace["role"], unknown>;
