/** One model call: its reasoning, its text, and the tool calls that it is still writing. */

import type { Signal } from "@preact/signals";
import { Lightbulb } from "lucide-preact";
import { Markdown } from "../markdown/Markdown";
import { Recalled } from "../memories/Recalled";
import { CallInProgress } from "./CallInProgress";
import { Fold } from "./Fold";
import type { EntryProps } from "./Timeline";

export function Reply({ entry, conversation }: EntryProps) {
  const { number, memories } = entry;
  return (
    <>
      {memories.length > 0 && (
        <Recalled memories={memories} open={conversation.kept(`memories/${number}`, false)} />
      )}
      <Blocks entry={entry} conversation={conversation} />
    </>
  );
}

function Blocks({ entry: { number, blocks, status }, conversation }: EntryProps) {
  const streaming = status === "streaming";
  // Blocks are only ever added, so their position is their identity.
  return blocks.map((block, index) => {
    const growing = streaming && index === blocks.length - 1;
    if (block.type !== "call" && !/\S/.test(block.text)) return null;
    if (block.type === "thinking") {
      const open = conversation.kept(`fold/${number}/${index}`, false);
      return <Reasoning key={index} text={block.text} growing={growing} open={open} />;
    }
    if (block.type !== "call") return <Markdown key={index} text={block.text} growing={growing} />;
    // Once the reply is done, each call has a tool entry of its own.
    return (
      streaming && (
        <CallInProgress
          key={index}
          conversation={conversation}
          call={block}
          reply={number}
          block={index}
        />
      )
    );
  });
}

type ReasoningProps = { text: string; growing: boolean; open: Signal<boolean> };

export function Reasoning({ text, growing, open }: ReasoningProps) {
  const head = (
    <>
      <span class="fold-icon">
        <Lightbulb />
      </span>
      <span class="fold-label">{growing ? "Thinking…" : "Reasoning"}</span>
    </>
  );
  return (
    <Fold head={head} open={open}>
      <div class="reasoning">
        <Markdown text={text} growing={growing} />
      </div>
    </Fold>
  );
}
