/** The entries that are drawn, with those that a rerun replaced folded under a heading. */

import { type Signal, useComputed } from "@preact/signals";
import { History } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Entry } from "../api/types";
import { Presented } from "../artifacts/ArtifactCard";
import { Changes, Undone } from "../changes/Changes";
import type { Conversation } from "../conversation/conversation";
import { Sources } from "../sources/lazy";
import { TaskEnd } from "../tasks/TaskRow";
import { lazy } from "../ui/lazy";
import { Clear, Summary } from "./Dividers";
import { FoldHead } from "./Fold";
import { Footer } from "./Footer";
import { Message } from "./Message";
import { Reply } from "./Reply";
import type { EntryProps } from "./Timeline";
import { Tool } from "./Tool";
import { viewportOf } from "./viewport";

const LeftOut = lazy(() => import("../transfer/LeftOut"));

const Report = lazy(() => import("../subagents/Report"));

const VIEWS: Record<Entry["kind"], ComponentType<EntryProps> | null> = {
  message: Message,
  reply: Reply,
  tool: Tool,
  outcome: Footer,
  undo: Undone,
  command: null,
  summary: Summary,
  clear: Clear,
  task: TaskEnd,
  report: Report,
  relay: Tool,
};

/** The rows are flat, so that an earlier version can be loaded and drawn a part at a time. */
export function List({ conversation }: { conversation: Conversation }) {
  const { from, to } = viewportOf(conversation).drawn.value;
  const headed = new Set<number>();
  return conversation.entries.between(from, to).flatMap((source) => {
    const { number, replaced_by } = source.peek();
    const item = <Item key={number} source={source} conversation={conversation} />;
    if (replaced_by === null) return [item];
    const name = `version/${replaced_by}`;
    const open = conversation.kept(name, false);
    const rows = open.value ? [item] : [];
    if (headed.has(replaced_by)) return rows;
    headed.add(replaced_by);
    return [<VersionHeading key={name} number={number} open={open} />, ...rows];
  });
}

function VersionHeading({ number, open }: { number: number; open: Signal<boolean> }) {
  return (
    <div class="entry" data-kind="version" data-number={number}>
      <FoldHead open={open}>
        <span class="fold-icon">
          <History />
        </span>
        <span class="fold-label">Earlier version</span>
      </FoldHead>
    </div>
  );
}

/** Reads its entry's signal, so that a change to one entry redraws no other. */
function Item({ source, conversation }: { source: Signal<Entry>; conversation: Conversation }) {
  const entry = source.value;
  const dimmed = useComputed(() => entry.number < conversation.entries.boundary.value).value;
  const replaced = entry.replaced_by !== null;
  const View = entry.artifact ? Presented : VIEWS[entry.kind];
  if (!View || (entry.superseded && !replaced)) return null;
  return (
    <div
      class="entry"
      data-kind={entry.kind}
      data-number={entry.number}
      data-replaced={replaced || undefined}
      data-dimmed={dimmed || undefined}
    >
      {entry.kind === "outcome" && <Changes entry={entry} conversation={conversation} />}
      <View entry={entry} conversation={conversation} />
      {entry.kind === "reply" && entry.sources.length > 0 && <Sources sources={entry.sources} />}
      {entry.left_out.length > 0 && <LeftOut entry={entry} />}
    </div>
  );
}
