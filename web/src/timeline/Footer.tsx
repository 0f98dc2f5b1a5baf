/** The line that ends a turn: copy, info, tokens and time. */

import { useComputed } from "@preact/signals";
import type { Entry } from "../api/types";
import { me, models } from "../session";
import { ago, inFull } from "../time";
import { CopyButton } from "../ui/CopyButton";
import { InfoChip } from "./InfoChip";
import type { EntryProps } from "./Timeline";
import { TokensChip } from "./TokensChip";
import "./footer.css";

function standing({ status, error, interruptions }: Entry) {
  if (status === "failed")
    return {
      status: "Failed",
      flagged: true,
      tone: "error",
      reason: error?.message,
      raw: error?.raw,
    } as const;
  if (status === "stopped")
    return {
      status: "Stopped",
      flagged: true,
      reason: "This turn was stopped. Changes to files are kept.",
    };
  if (!interruptions) return { status: "Completed", flagged: false };
  const reason =
    "A server went down during this turn, which then went on from its last finished step.";
  return { status: "Interrupted", flagged: true, tone: "warning", reason } as const;
}

export function Footer({ entry, conversation: { entries, head } }: EntryProps) {
  const { number, run, usage, created_at } = entry;
  const newest = useComputed(
    () =>
      entries.list.value.findLast((each) => each.peek().kind === "outcome")?.peek().number ===
      number,
  ).value;
  const model = models.value.find(({ name }) => name === entry.model)?.label ?? entry.model;
  return (
    <div class="turn-footer" data-newest={newest}>
      {entries.textOf(run) && <CopyButton label="Copy reply" text={() => entries.textOf(run)} />}
      {run && <InfoChip run={run} model={model} {...standing(entry)} />}
      {usage && me.value?.show_tokens && (
        <TokensChip call={usage} total={newest ? head.value?.usage : undefined} />
      )}
      <Time at={created_at} />
    </div>
  );
}

function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={inFull(at)}>
      {ago(at)}
    </time>
  );
}
