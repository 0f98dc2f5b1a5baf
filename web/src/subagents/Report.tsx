/** The timeline's row for news of a subagent, as the agent was told it. */

import { Markdown } from "../markdown/Markdown";
import { Fold } from "../timeline/Fold";
import type { EntryProps } from "../timeline/Timeline";
import { Button } from "../ui/Button";
import { showSubagent } from "./open";
import { StateIcon } from "./Standing";

const NEWS: Record<string, string> = {
  completed: "Subagent finished",
  failed: "Subagent failed",
  stopped: "Subagent stopped",
  quiet: "Subagent is quiet",
};

export default function Report({ entry, conversation }: EntryProps) {
  const { number, subagent, news, text } = entry;
  const head = (
    <>
      <StateIcon state={news} />
      <span class="fold-label">{NEWS[news] ?? "Subagent’s report"}</span>
      {subagent && <code class="tool-target truncate">{subagent.name}</code>}
    </>
  );
  const reply = text.match(/<subagent_reply>\n(.*)\n<\/subagent_reply>$/s)?.[1];
  return (
    <Fold head={head} open={conversation.kept(`fold/${number}`, false)}>
      <div class="agent-report">
        {reply ? (
          <Markdown text={reply} growing={false} />
        ) : (
          <p>{text.replace(/<\/?note>/g, "")}</p>
        )}
        {subagent && (
          <Button small onClick={() => showSubagent(conversation, subagent)}>
            Open its conversation
          </Button>
        )}
      </div>
    </Fold>
  );
}
