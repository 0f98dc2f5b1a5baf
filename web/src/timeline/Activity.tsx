/** The line under a turn in progress. It is as tall as the footer that will replace it. */

import type { Run } from "../api/types";
import { connection, reconnect } from "../conversation/connection";
import type { Conversation } from "../conversation/conversation";
import { me } from "../session";
import { now } from "../time";
import { Button } from "../ui/Button";
import { OthersWaiting, WaitingForFolder } from "./FolderLine";
import { InfoChip } from "./InfoChip";

const LOST = "This page cannot reach the server, and keeps trying. The turn is not affected.";

export function Activity({ conversation }: { conversation: Conversation }) {
  const run = conversation.run.value;
  if (run && connection.value === "lost") {
    return (
      <div class="activity" role="status">
        <InfoChip run={run.id} status="Connection lost" tone="warning" flagged reason={LOST} />
        <Button small onClick={reconnect}>
          Retry
        </Button>
      </div>
    );
  }
  const folder = connection.value === "live" && !conversation.stopping.value ? run?.folder : null;
  const doing = describe(run, conversation.stopping.value);
  return (
    <div class="activity" role="status">
      <span class="pulse" data-waiting={run?.status === "waiting"} />
      {folder && !folder.held ? (
        <WaitingForFolder use={folder} />
      ) : folder?.behind ? (
        <OthersWaiting use={folder} doing={doing} />
      ) : (
        <span>{doing}</span>
      )}
      {run?.retry && connection.value === "live" && <Countdown {...run.retry} />}
    </div>
  );
}

function describe(run: Run | null, stopping: boolean): string {
  if (!run) return "Sending…";
  if (connection.value === "reconnecting") return "Reconnecting…";
  if (stopping) return "Stopping…";
  if (run.status === "waiting") {
    const mine = run.cards.some(({ owner }) => !owner || owner.id === me.value?.id);
    return `Waiting for ${(!mine && run.cards[0]?.owner?.name) || "your answer"}`;
  }
  if (run.awaits_subagents) return "Waiting for subagents…";
  return run.retry?.message ?? "Working…";
}

function Countdown({ at, attempt }: NonNullable<Run["retry"]>) {
  const seconds = Math.floor((Date.parse(at) - now.value) / 1000);
  return (
    <span class="countdown" aria-live="off">
      {seconds > 0 ? `Trying again in ${seconds} s` : "Trying again"} · attempt {attempt}
    </span>
  );
}
