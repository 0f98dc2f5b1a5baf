/** A token's scopes in words. */

import type { Schemas } from "../api/types";

export type Scope = NonNullable<Schemas["Token"]["scopes"]>[number];

export const SCOPES: { value: Scope; label: string; hint: string; partOf: Scope[] }[] = [
  {
    value: "read",
    label: "Read",
    hint: "Conversations, files and their events",
    partOf: ["write", "all"],
  },
  {
    value: "write",
    label: "Write",
    hint: "Messages, approvals and file changes",
    partOf: ["all"],
  },
  {
    value: "openai",
    label: "OpenAI endpoint",
    hint: "Talk to the agent from an OpenAI client",
    partOf: ["all"],
  },
  { value: "all", label: "Everything", hint: "Also settings, people and tokens", partOf: [] },
];
