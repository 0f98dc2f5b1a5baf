/** What a person must know before sending: a failed turn, a refused message, missing set-up. */

import { useComputed } from "@preact/signals";
import { RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Entry } from "../api/types";
import { tryAgain } from "../conversation/commands";
import { connection, reconnect } from "../conversation/connection";
import type { Conversation } from "../conversation/conversation";
import { me, models, sandboxProblem } from "../session";
import { Button } from "../ui/Button";
import { onDemand } from "../ui/lazy";
import { Notice } from "../ui/Notice";
import { keepFocus } from "./Composer";

const PROVIDER_FAULTS = ["provider_key", "provider_quota", "provider_address"];
const pullRequestBanner = onDemand(() => import("./PullRequestBanner"));

export function Banners({ conversation }: { conversation: Conversation }) {
  const { edit, entries, id, outbox, refusal, run } = conversation;
  const failure = useComputed(() => {
    const last = entries.list.value.findLast((each) => each.peek().kind !== "task")?.value;
    const idle = !run.value && !outbox.messages.value.length;
    const failed = last?.kind === "outcome" && last.status === "failed" && !last.superseded;
    // A failure that a fork has copied belongs to no run there, and cannot be tried again.
    return idle && failed && last.run ? last : null;
  }).value;
  return (
    <>
      {!models.value.length && <Notice>There is no model yet. Ask a site admin to add one.</Notice>}
      {sandboxProblem.value && !id.value && <Notice tone="warning">{sandboxProblem.value}</Notice>}
      {connection.value === "lost" && id.value && !run.value && (
        <Notice
          tone="warning"
          actions={
            <Button small onClick={reconnect}>
              Retry
            </Button>
          }
        >
          Connection lost. Still trying to reach the server.
        </Notice>
      )}
      <PullRequest key={conversation.key} conversation={conversation} />
      {failure && <Failure key={failure.number} conversation={conversation} outcome={failure} />}
      {refusal.value && (
        <Notice tone="error">
          {edit.value ? "Not saved." : "Not sent."} {refusal.value}
        </Notice>
      )}
    </>
  );
}

function PullRequest({ conversation }: { conversation: Conversation }) {
  const pull = conversation.head.value?.pull_request;
  const Banner = pull && pullRequestBanner.value?.default;
  return Banner ? <Banner key={pull.state} conversation={conversation} pull={pull} /> : null;
}

function Failure({
  conversation,
  outcome: { error, run },
}: {
  conversation: Conversation;
  outcome: Entry;
}) {
  const [busy, setBusy] = useState(false);
  const needsAdmin = PROVIDER_FAULTS.includes(error?.code ?? "");
  const isAdmin = me.value?.site_admin;
  const retry = async () => {
    setBusy(true);
    keepFocus();
    if (!(run && (await tryAgain(conversation, run)))) setBusy(false);
  };
  const actions = (
    <>
      {needsAdmin && isAdmin && (
        <a
          class="button secondary small"
          href={`/settings/models?provider=${error?.provider ?? ""}`}
        >
          Provider settings
        </a>
      )}
      {/* A turn that was copied into a fork has no run to try again. */}
      {run && (
        <Button small icon={RotateCw} busy={busy} onClick={retry}>
          Try again
        </Button>
      )}
    </>
  );
  return (
    <Notice tone="error" actions={actions}>
      {error?.message ?? "The turn failed."}
      {needsAdmin && !isAdmin && " Ask a site admin to fix it."}
    </Notice>
  );
}
