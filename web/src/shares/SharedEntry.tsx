/** An entry of a snapshot, drawn with the timeline's own parts. */

import { useSignal } from "@preact/signals";
import { CircleAlert, CircleStop, Paperclip, Undo2 } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Schemas } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { Sources } from "../sources/lazy";
import { Bubble } from "../timeline/Bubble";
import { Clear } from "../timeline/Dividers";
import { Fold } from "../timeline/Fold";
import { Answered } from "../timeline/questions/Answers";
import { Reasoning } from "../timeline/Reply";
import { CallSummary, Details } from "../timeline/Tool";
import { Badge } from "../ui/Notice";
import "../timeline/message.css";
import "../timeline/timeline.css";

type Entry = Schemas["SharedEntry"];
type Props = { entry: Entry };

const VIEWS: Partial<Record<Entry["kind"], ComponentType<Props>>> = {
  message: Message,
  reply: Reply,
  tool: Tool,
  outcome: Outcome,
  undo: Undone,
  clear: Clear,
};

export function SharedEntry({ entry }: Props) {
  const View = VIEWS[entry.kind];
  return (
    <div class="entry" data-kind={entry.kind}>
      {View && <View entry={entry} />}
      {entry.sources && <Sources sources={entry.sources} />}
    </div>
  );
}

function Message({ entry: { author, files, blocks } }: Props) {
  return (
    <>
      {author && <p class="author">{author}</p>}
      {files.map((name, index) => (
        <p key={index} class="shared-file">
          <Paperclip />
          <span class="truncate">{name}</span>
          <Badge>Not shared</Badge>
        </p>
      ))}
      {blocks.length > 0 && <Bubble text={blocks.map(({ text }) => text).join("\n\n")} />}
    </>
  );
}

function Reply({ entry }: Props) {
  return entry.blocks.map(({ type, text }, index) =>
    type === "thinking" ? (
      <Thought key={index} text={text} />
    ) : (
      <Markdown key={index} text={text} growing={false} />
    ),
  );
}

function Thought({ text }: { text: string }) {
  return <Reasoning text={text} growing={false} open={useSignal(false)} />;
}

function Tool({ entry: { blocks, status } }: Props) {
  const [call, result] = blocks;
  const asked = call?.name === "ask";
  const open = useSignal(asked);
  if (!call) return null;
  const head = <CallSummary call={call} status={status} />;
  if (!result) return <div class="fold-head">{head}</div>;
  return (
    <Fold head={head} open={open}>
      {asked ? <Answered call={call} result={result} /> : <Details call={call} result={result} />}
    </Fold>
  );
}

function Outcome({ entry }: Props) {
  const stopped = entry.status === "stopped";
  return (
    <p class="divider">
      {stopped ? <CircleStop /> : <CircleAlert />}
      {stopped ? "This turn was stopped" : "This turn failed"}
    </p>
  );
}

function Undone() {
  return (
    <p class="divider">
      <Undo2 />A turn's changes to files were undone
    </p>
  );
}
