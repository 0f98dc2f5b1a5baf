/** One model call: its reasoning, its text, and the tool calls that it is still writing. */

import { Lightbulb } from "lucide-preact";
import type { Block } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { Fold } from "./Fold";
import type { EntryProps } from "./Timeline";
import { CallSummary } from "./Tool";

export function Reply({ entry: { blocks, status } }: EntryProps) {
  const streaming = status === "streaming";
  // Blocks are only ever added, so their position is their identity.
  return blocks.map((block, index) => {
    if (block.type !== "call")
      return <Words key={index} block={block} growing={streaming && index === blocks.length - 1} />;
    // Once the reply is done, each call has a tool entry of its own.
    return (
      streaming && (
        <div key={index} class="fold-head">
          <CallSummary call={block} status="pending" />
        </div>
      )
    );
  });
}

function Words({ block: { type, text }, growing }: { block: Block; growing: boolean }) {
  if (!/\S/.test(text)) return null;
  const words = <Markdown text={text} growing={growing} />;
  if (type !== "thinking") return words;
  const head = (
    <>
      <span class="fold-icon">
        <Lightbulb />
      </span>
      <span class="fold-label">{growing ? "Thinking…" : "Reasoning"}</span>
    </>
  );
  return (
    <Fold head={head}>
      <div class="reasoning">{words}</div>
    </Fold>
  );
}
