/** Links a task's pull request, with what a person can do about it. */

import { api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { keepFocus } from "./Composer";
import { PullRequestLink } from "./PullRequestLink";
import { SyncButton } from "./SyncButton";

type Props = { conversation: Conversation; pull: Schemas["PullRequestLink"] };

export default function PullRequestBanner({ conversation, pull }: Props) {
  const { state, problem } = pull;
  const { busy, error, run } = useAttempt();
  const [verb, label, hint] =
    state === "ready"
      ? ["resume", "Resume", "Make it a draft again"]
      : ["ready", "Mark ready", "Move it to Under review"];
  const flip = () => {
    keepFocus();
    void run(() => api.post(`conversations/${conversation.id.value}/pull-request/${verb}/`));
  };
  const actions = (state === "draft" || state === "ready") && (
    <>
      <SyncButton conversation={conversation} />
      <Button small busy={busy} title={hint} onClick={flip}>
        {label}
      </Button>
    </>
  );
  const calm = state === "merged" ? "success" : "accent";
  return (
    <Notice tone={error ? "error" : problem ? "warning" : calm} actions={actions}>
      <PullRequestLink pull={pull} /> {error || (problem && `That may be out of date. ${problem}`)}
    </Notice>
  );
}
