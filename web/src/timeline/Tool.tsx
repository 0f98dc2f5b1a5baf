/** A tool call: a row that opens to its arguments and result, or its card while it waits. */

import { useComputed } from "@preact/signals";
import { PanelRightOpen } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Block, Entry } from "../api/types";
import { offerBrowser } from "../desktop/offering";
import { elementOf } from "../desktop/wording";
import { showTool } from "../panel/tools";
import { Sources } from "../sources/lazy";
import { showSubagent } from "../subagents/open";
import { Output } from "../tasks/Output";
import { TaskStart } from "../tasks/TaskRow";
import { Elapsed } from "../tasks/Times";
import { IconButton } from "../ui/Button";
import { Badge, type Tone } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { ApprovalCard } from "./ApprovalCard";
import { Fold } from "./Fold";
import { Part } from "./Part";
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

export function Tool({ entry, conversation }: EntryProps) {
  const { number, blocks, status, subagent } = entry;
  const card = useComputed(() =>
    conversation.run.value?.cards.find((each) => each.entry === number && !each.subagent),
  ).value;
  const [call, result] = blocks;
  const live =
    status === "running" || (status === "done" && entry.run === conversation.run.peek()?.id);
  const browsing = call?.name === "browser" && live;
  useEffect(() => void (browsing && offerBrowser(conversation)), [browsing]);
  if (!call) return null;
  if (card?.kind === "question") return <QuestionCard card={card} conversation={conversation} />;
  if (card) return <ApprovalCard card={card} icon={wordingOf(call).icon} />;
  if (entry.background) return <TaskStart entry={entry} call={call} conversation={conversation} />;
  // Answers are a person's words, so like a message they show without a click.
  const answered = call.name === "ask" && status === "done" && result;
  const open = conversation.kept(`${answered ? "answers" : "fold"}/${number}`, !!answered);
  const since = call.name === "bash" && status === "running" && entry.started_at;
  const head = (
    <>
      <CallSummary call={call} result={result} status={status} />
      {since && (
        // Hidden from screen readers, which would read out the row's name at every tick.
        <span class="badge tool-elapsed" aria-hidden="true">
          <Elapsed from={since} />
        </span>
      )}
    </>
  );
  const path = `conversations/${conversation.id.value}/calls/${number}/`;
  return (
    <Fold head={head} open={open}>
      {entry.sources.length > 0 && (
        <Sources sources={entry.sources} label={call.name === "web_search" ? "Results" : "Page"} />
      )}
      {answered ? (
        <Answered call={call} result={result} />
      ) : (
        <div class="tool-box">
          <IconButton
            small
            icon={PanelRightOpen}
            label={subagent ? "Open its conversation" : "Open in side panel"}
            onClick={() =>
              subagent ? showSubagent(conversation, subagent) : showTool(conversation, number)
            }
          />
          <Details call={call} result={result}>
            {since && <Output conversation={conversation} path={path} live />}
          </Details>
        </div>
      )}
    </Fold>
  );
}

type SummaryProps = { call: Block; result?: Block; status: Entry["status"] };

export function CallSummary({ call, result, status }: SummaryProps) {
  const { icon: Icon, verbs } = wordingOf(call);
  const target = targetOf(call) || elementOf(call, result);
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

type DetailsProps = { call: Block; result?: Block; children?: ComponentChildren };

export function Details({ call, result, children }: DetailsProps) {
  const parts = argumentsOf(call);
  if (result) parts.push(["result", result.text || "No output."]);
  return (
    <dl class="tool-details">
      {parts.map(([name, text]) => (
        <Part key={name} name={name} text={text} />
      ))}
      {children}
    </dl>
  );
}
