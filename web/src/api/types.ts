/** The API's objects, by the names that the app uses for them. */

import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Answer = Schemas["AnswerRequest"];
export type Attachment = Schemas["File"];
export type Block = Schemas["Block"];
export type Card = Schemas["CardState"];
export type Delta = Schemas["DeltaEvent"];
export type Effort = Schemas["Effort"];
export type Entry = Schemas["EntryState"];
export type Me = Schemas["Me"];
export type Model = Schemas["ModelChoice"];
export type Permissions = Schemas["Permissions"];
export type Project = Schemas["Project"];
export type Queued = Schemas["QueuedMessage"];
export type Receipt = Schemas["Receipt"];
export type Row = Omit<Schemas["ListedRow"], "match">;
export type Run = Schemas["ActiveRun"];
export type SandboxState = Schemas["SandboxState"];
export type ServerEvent = Schemas["Event"];
export type State = Schemas["State"];
export type Task = Schemas["TaskState"];
export type Tokens = Schemas["Tokens"];
export type Workspace = Schemas["Workspace"];
