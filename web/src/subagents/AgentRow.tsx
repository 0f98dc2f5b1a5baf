/** At the timeline's end: subagents' approvals, and the row of icons that opens Agent activity. */

import { Bot } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { offerBrowser } from "../desktop/offering";
import { showTab } from "../panel/state";
import { ApprovalCard } from "../timeline/ApprovalCard";
import { showSubagent } from "./open";
import { labelOf, StateIcon, stateOf } from "./Standing";
import { GROUPS, groupOf, useSubagents } from "./subagents";

const ICONS = 6;

export default function AgentRow({ conversation }: { conversation: Conversation }) {
  const all = useSubagents(conversation).value ?? [];
  const browsing = all.some(({ browsed, ended_at }) => browsed && !ended_at);
  useEffect(() => void (browsing && offerBrowser(conversation)), [browsing]);
  const counts = GROUPS.flatMap((group) => {
    const count = all.filter((each) => groupOf(each) === group).length;
    return count ? `${count} ${group.toLowerCase()}` : [];
  });
  const shown = all
    .toSorted((a, b) => Number(!!a.ended_at) - Number(!!b.ended_at))
    .slice(0, ICONS)
    .toSorted((a, b) => a.number - b.number);
  return (
    <>
      {conversation.run.value?.cards.map(
        ({ subagent, ...card }) =>
          subagent && (
            <div key={card.id} class="entry" data-kind="tool">
              <p class="agent-asks">
                <button type="button" onClick={() => showSubagent(conversation, subagent)}>
                  {subagent.name}
                </button>
                , a subagent, asks:
              </p>
              <ApprovalCard card={{ subagent, ...card }} icon={Bot} />
            </div>
          ),
      )}
      <button
        type="button"
        class="agent-icons"
        aria-label={`Agent activity: ${counts.join(", ")}`}
        onClick={() => showTab(conversation, "agents")}
      >
        {shown.map((each) => (
          <span key={each.number} title={`${each.name}: ${labelOf(each)}`}>
            <StateIcon state={stateOf(each)} />
          </span>
        ))}
        <span class="agent-counts truncate">{counts.join(" · ")}</span>
      </button>
    </>
  );
}
