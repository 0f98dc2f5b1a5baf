/** A tool call: a row that opens to its arguments and result, or its card while it waits. */

import { useComputed } from "@preact/signals";
import { PanelRightOpen } from "lucide-preact";
import type { Block, Entry } from "../api/types";
import { showTool } from "../panel/tools";
import { IconButton } from "../ui/Button";
import { Badge, type Tone } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { ApprovalCard } from "./ApprovalCard";
import { Fold } from "./Fold";
import { Answered } from "./questions/Answers";
import { QuestionCard } from "./questions/QuestionCard";
import type { EntryProps } from "./Timeline";
import { argumentsOf, targetOf, wordingOf } from "./tools";
import "./tool.css";

const BADGES: Partial<Record<Entry["status"], { label: string; tone?: Tone }>> = {
  pending: { label: "Queued" },
  waiting: { label: "Waiting" },
  failed: { label: "Failed", tone: "error" },
  denied: { label: "Denied" },
  stopped: { label: "Stopped" },
  unknown: { label: "Outcome unknown", tone: "warning" },
};

export function Tool({ entry: { number, blocks, status }, conversation }: EntryProps) {
  const card = useComputed(() =>
    conversation.run.value?.cards.find((each) => each.entry === number),
  ).value;
  const [call, result] = blocks;
  if (!call) return null;
  if (card?.kind === "question") return <QuestionCard card={card} conversation={conversation} />;
  if (card) return <ApprovalCard card={card} icon={wordingOf(call).icon} />;
  // Answers are a person's words, so like a message they show without a click.
  const answered = call.name === "ask" && status === "done" && result;
  const open = conversation.kept(`${answered ? "answers" : "fold"}/${number}`, !!answered);
  return (
    <Fold head={<CallSummary call={call} status={status} />} open={open}>
      {answered ? (
        <Answered call={call} result={result} />
      ) : (
        <div class="tool-box">
          <IconButton
            small
            icon={PanelRightOpen}
            label="Open in side panel"
            onClick={() => showTool(conversation, number)}
          />
          <Details call={call} result={result} />
        </div>
      )}
    </Fold>
  );
}

export function CallSummary({ call, status }: { call: Block; status: Entry["status"] }) {
  const { icon: Icon, verbs } = wordingOf(call);
  const target = targetOf(call);
  const badge = BADGES[status];
  return (
    <>
      <span class="fold-icon">{status === "running" ? <Spinner /> : <Icon />}</span>
      <span class="fold-label">{verbs[status === "done" ? 1 : 0]}</span>
      {target && <code class="tool-target truncate">{target}</code>}
      {badge && <Badge tone={badge.tone}>{badge.label}</Badge>}
    </>
  );
}

export function Details({ call, result }: { call: Block; result?: Block }) {
  const parts = argumentsOf(call);
  if (result) parts.push(["result", result.text || "No output."]);
  return (
    <dl class="tool-details">
      {parts.map(([name, text]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <pre class="output" tabIndex={0}>
              {text}
            </pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}
