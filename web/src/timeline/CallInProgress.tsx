/** A tool call that the model is still writing. A write's row opens its preview. */

import { useEffect } from "preact/hooks";
import type { Block } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { offerWrite, showWrite } from "../panel/tools";
import { CallSummary } from "./Tool";

type Props = { conversation: Conversation; call: Block; reply: number; block: number };

export function CallInProgress({ conversation, call, reply, block }: Props) {
  const isWrite = call.name === "write";
  useEffect(() => {
    if (isWrite) offerWrite(conversation, reply, block);
  }, [isWrite, conversation, reply, block]);

  const summary = <CallSummary call={call} status="streaming" />;
  if (!isWrite) return <div class="fold-head">{summary}</div>;
  return (
    <button type="button" class="fold-head" onClick={() => showWrite(conversation, reply, block)}>
      {summary}
    </button>
  );
}
