/** Agent activity: a conversation's subagents, by how they stand. */

import { ChevronRight } from "lucide-preact";
import type { Conversation } from "../conversation/conversation";
import { Unfetched } from "../tasks/Unfetched";
import { Empty } from "../ui/Empty";
import { showSubagent } from "./open";
import { Doing, Facts, StateIcon, stateOf } from "./Standing";
import { GROUPS, groupOf, type Subagent, useSubagents } from "./subagents";

type Props = { conversation: Conversation };

export function AgentsTab({ conversation }: Props) {
  const fetched = useSubagents(conversation);
  if (!conversation.head.value?.subagents.total) {
    return (
      <Empty title="No subagents">
        The agent can hand parts of a large job to subagents, which work side by side.
      </Empty>
    );
  }
  // One flat list, so that a row keeps the focus when it changes its group.
  const rows = GROUPS.flatMap((group) => {
    const members = fetched.value?.filter((each) => groupOf(each) === group).reverse() ?? [];
    if (!members.length) return [];
    return [
      <h3 key={group}>
        {group} <span>{members.length}</span>
      </h3>,
      ...members.map((each) => (
        <Row key={each.number} conversation={conversation} subagent={each} />
      )),
    ];
  });
  return (
    <section class="agent-list" aria-label="Agent activity">
      <h2>Agent activity</h2>
      <Unfetched of={fetched} />
      {rows}
    </section>
  );
}

function Row({ conversation, subagent }: Props & { subagent: Subagent }) {
  return (
    <button type="button" class="agent-row" onClick={() => showSubagent(conversation, subagent)}>
      <StateIcon state={stateOf(subagent)} />
      <span class="agent-text">
        <strong class="truncate">{subagent.name}</strong>
        <Facts subagent={subagent} />
        <Doing subagent={subagent} />
      </span>
      <ChevronRight />
    </button>
  );
}
