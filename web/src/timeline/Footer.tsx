/** The line that ends a turn: copy, bookmark, info, tokens, fork and time. */

import { useComputed } from "@preact/signals";
import { GitBranch } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { forkAfter } from "../conversation/forks";
import { BookmarkButton } from "../marks/BookmarkButton";
import { me, models } from "../session";
import { ago, inFull } from "../time";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Spinner } from "../ui/Spinner";
import { InfoChip } from "./InfoChip";
import type { EntryProps } from "./Timeline";
import { TokensChip } from "./TokensChip";
import "./footer.css";

const FORK = "Continue in a new task";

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

export function Footer({ entry, conversation }: EntryProps) {
  const { entries, head } = conversation;
  const { number, run, usage, command, created_at } = entry;
  const newest = useComputed(() => entries.lastTurnEnd.value === number).value;
  if (command && entry.status !== "failed") return null;
  const model = models.value.find(({ name }) => name === entry.model)?.label ?? entry.model;
  return (
    <div class="turn-footer" data-newest={newest}>
      {entries.textOf(entry) && (
        <>
          <CopyButton label="Copy reply" text={() => entries.textOf(entry)} />
          <BookmarkButton id={conversation.id.value ?? ""} turn={number} />
        </>
      )}
      <InfoChip run={run} model={model} {...standing(entry)} />
      {usage && me.value?.show_tokens && (
        <TokensChip call={usage} total={newest ? head.value?.usage : undefined} />
      )}
      {!command && !entry.superseded && <Fork entry={entry} conversation={conversation} />}
      <Time at={created_at} />
    </div>
  );
}

function Fork({ entry, conversation }: EntryProps) {
  const [busy, setBusy] = useState(false);
  const fork = async () => {
    if (busy) return;
    setBusy(true);
    await forkAfter(conversation, entry.number);
    setBusy(false);
  };
  // Never disabled, so that it can take the focus back from the dialog.
  return (
    <Button
      small
      variant="ghost"
      class="icon"
      aria-label={FORK}
      title={FORK}
      aria-busy={busy}
      onClick={fork}
    >
      {busy ? <Spinner /> : <GitBranch />}
    </Button>
  );
}

function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={inFull(at)}>
      {ago(at)}
    </time>
  );
}
