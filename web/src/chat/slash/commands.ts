/**
 * The slash commands, and how typed text finds one. A new command is a file, a line here, and its
 * names in the server's list of those that no skill may take.
 */

import { batch, signal } from "@preact/signals";
import type { Conversation } from "../../conversation/conversation";
import { workspace } from "../../conversation/open";
import { attach } from "./attach";
import { clear } from "./clear";
import { compact } from "./compact";
import { effort } from "./effort";
import { help } from "./help";
import { mcp } from "./mcp";
import { model } from "./model";
import { newChat } from "./new";
import { rename } from "./rename";
import { share } from "./share";
import { skills } from "./skills";
import { stop } from "./stop";

export type Command = {
  name: string;
  summary: string;
  aliases?: string[];
  keywords?: string[];
  /** Names the text that may follow it. Without this, more text makes an ordinary message. */
  argument?: string;
  /** Keeps it out of the palette unless `met`. `when` ends "It works only…". */
  needs?: { when: string; met: (conversation: Conversation) => boolean };
  /** It stands for a skill, which running it adds to the draft. */
  skill?: boolean;
  run: (conversation: Conversation, argument: string) => void;
};

export const COMMANDS: Command[] = [
  help,
  newChat,
  stop,
  rename,
  model,
  effort,
  share,
  attach,
  skills,
  mcp,
  compact,
  clear,
];

/** Fetched whenever the palette or the composer's menu opens. */
export const skillsByWorkspace = signal<Record<string, Command[]>>({});
export const skillsHere = () => skillsByWorkspace.value[workspace.value?.id ?? ""];

/** Without them, the palette still has its commands and a message is still sent. */
export const loadSkills = () =>
  import("../../skills/picking").then((skills) => skills.refreshSkills()).catch(() => {});

const namesOf = ({ name, aliases = [] }: Command) => [name, ...aliases];

/** The palette's rows: a whole name first, then prefixes of names, of aliases and of keywords. */
export function matching(conversation: Conversation, query: string): Command[] {
  const typed = query.toLowerCase();
  const starts = (word: string) => word.startsWith(typed);
  const all = [...COMMANDS, ...(skillsHere() ?? [])];
  const usable = all.filter(({ needs }) => needs?.met(conversation) ?? true);
  // A command typed in full must never run another in its place.
  if (COMMANDS.some((each) => namesOf(each).includes(typed) && !usable.includes(each))) return [];
  const ranked = [
    ...usable.filter((each) => namesOf(each).includes(typed)),
    ...usable.filter(({ name }) => starts(name)),
    ...usable.filter(({ aliases }) => aliases?.some(starts)),
    ...usable.filter(({ keywords }) => keywords?.some(starts)),
  ];
  return [...new Set(ranked)];
}

export function commandIn(text: string): { command: Command; argument: string } | null {
  const [, name = "", argument = ""] = text.match(/^[/$](\S+)\s*(.*)$/s) ?? [];
  const all = [...COMMANDS, ...(skillsHere() ?? [])];
  const command = all.find((each) => namesOf(each).includes(name.toLowerCase()));
  return command && (command.argument || command.skill || !argument) ? { command, argument } : null;
}

export function runCommand(conversation: Conversation, command: Command, argument = ""): void {
  const { name, needs, run } = command;
  if (needs && !needs.met(conversation)) {
    conversation.refusal.value = `/${name} works only ${needs.when}.`;
    return;
  }
  batch(() => {
    conversation.draft.value = "";
    conversation.refusal.value = "";
    run(conversation, argument);
  });
}
