/** Opens tool calls in the side panel. A write opens there by itself as it begins. */

import { batch } from "@preact/signals";
import type { Block, Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { lazy } from "../ui/lazy";
import { type Detail, onPhone, panelOf, showDetail } from "./state";

export type Call = { call: Block; status: Entry["status"]; result?: Block };
type Offer = { reply: number; block: number; detail?: Detail };

const WritePreview = lazy(() => import("./writes/WritePreview"));
const ToolDetail = lazy(() => import("./ToolDetail"));

export function showTool(conversation: Conversation, number: number): void {
  const find = () => toolAt(conversation, number);
  const isWrite = find()?.call.name === "write";
  const View = isWrite ? WritePreview : ToolDetail;
  showDetail(conversation, {
    key: `tool/${number}`,
    title: isWrite ? "Write" : "Tool call",
    content: <View conversation={conversation} find={find} />,
  });
}

export function showWrite(conversation: Conversation, reply: number, block: number): void {
  showDetail(conversation, writeDetail(conversation, reply, block));
}

/** Shows a reply's first write, unless the person has closed the panel or is using it. */
export function offerWrite(conversation: Conversation, reply: number, block: number): void {
  const { status, tab, details } = panelOf(conversation);
  const offered = conversation.kept<Offer>("write", { reply: 0, block: 0 });
  const shown = details.value.at(-1);
  const free = shown ? shown === offered.value.detail : tab.value === "files";
  // A tab that joins mid-reply may hear of a later write before the first.
  const last = offered.value;
  const due = reply > last.reply || (reply === last.reply && block < last.block);
  if (!free || !due || onPhone.value || status.value === "closed") return;
  const detail = writeDetail(conversation, reply, block);
  batch(() => {
    offered.value = { reply, block, detail };
    details.value = [detail];
    status.value = "offered";
  });
}

function writeDetail(conversation: Conversation, reply: number, block: number): Detail {
  const find = () => callIn(conversation, reply, block);
  const content = <WritePreview conversation={conversation} find={find} />;
  return { key: `write/${reply}/${block}`, title: "Write", content };
}

function entryAt({ entries }: Conversation, number: number): Entry | undefined {
  return entries.get(number)?.value;
}

function toolAt(conversation: Conversation, number: number): Call | undefined {
  const entry = entryAt(conversation, number);
  const [call, result] = entry?.blocks ?? [];
  return entry?.kind === "tool" && call ? { call, result, status: entry.status } : undefined;
}

/** Once a reply is done, its calls follow it as entries of their own, in order. */
function callIn(conversation: Conversation, reply: number, block: number): Call | undefined {
  const entry = entryAt(conversation, reply);
  const call = entry?.blocks[block];
  if (entry?.status === "streaming" && call) return { call, status: "streaming" };
  const before = entry?.blocks.slice(0, block).filter(({ type }) => type === "call") ?? [];
  const tool = entry?.status === "done" && toolAt(conversation, reply + 1 + before.length);
  // A reply that is cut off may lose its unfinished calls.
  return tool || { call: call ?? { type: "call", name: "write", text: "" }, status: "stopped" };
}
