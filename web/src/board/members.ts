/** The people to whom a conversation can be assigned. */

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";

type Member = Schemas["Member"];

const held = signal<Record<string, Member[]>>({});

export const membersOf = (workspace: string): Member[] => held.value[workspace] ?? [];

/** Fetches them afresh. The list that is held will do if that fails. */
export function useMembers(workspace: string, wanted = true): Member[] {
  useEffect(() => {
    if (!wanted) return;
    api.all<Member>(`workspaces/${workspace}/members/`).then(
      (members) => {
        held.value = { ...held.value, [workspace]: members.filter((each) => each.active) };
      },
      () => {},
    );
  }, [workspace, wanted]);
  return membersOf(workspace);
}
