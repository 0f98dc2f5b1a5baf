/** A conversation's active and recent background tasks, and Stop all. */

import { useState } from "preact/hooks";
import type { Page } from "../api/client";
import type { Task } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { FoldHead } from "../timeline/Fold";
import { Empty } from "../ui/Empty";
import { stopAll } from "./commands";
import { STATUSES, StatusIcon } from "./Status";
import { StopButton } from "./StopButton";
import TaskDetails from "./TaskDetails";
import { Elapsed } from "./Times";
import { Unfetched } from "./Unfetched";
import { useFetched } from "./useFetched";

type Props = { conversation: Conversation };

export function TasksTab({ conversation }: Props) {
  return conversation.head.value?.tasks.total ? (
    <Tasks conversation={conversation} />
  ) : (
    <Empty title="No background tasks">
      Ask the agent to run something long in the background, such as tests or a server.
    </Empty>
  );
}

function Tasks({ conversation }: Props) {
  const path = `conversations/${conversation.id.value}/tasks/`;
  const fetched = useFetched<Page<Task>>(conversation, path);
  const newest = fetched.value?.results ?? [];
  // A server may have been running since before the first page.
  const unfinished = useFetched<Page<Task>>(conversation, `${path}?unfinished=true`).value;
  const older = unfinished?.results.filter((task) => task.number < (newest.at(-1)?.number ?? 0));
  const active = [...newest.filter((task) => !task.ended_at), ...(older ?? [])];
  const recent = newest.filter((task) => task.ended_at);
  const row = (task: Task) => <Row key={task.number} conversation={conversation} task={task} />;
  // One flat list, so that a task keeps its place in the page when it ends.
  return (
    <div class="task-list">
      <Unfetched of={fetched} />
      {[
        active.length > 0 && (
          <header key="active">
            <h3>Active</h3>
            <StopAll conversation={conversation} />
          </header>
        ),
        ...active.map(row),
        recent.length > 0 && (
          <header key="recent">
            <h3>Recent</h3>
          </header>
        ),
        ...recent.map(row),
      ]}
    </div>
  );
}

function Row({ conversation, task }: Props & { task: Task }) {
  const open = conversation.kept(`task/${task.number}`, false);
  return (
    <div class="task">
      <FoldHead open={open}>
        <StatusIcon status={task.status} />
        <code class="tool-target truncate">{task.command.slice(0, 300)}</code>
        <span class="task-when">
          {STATUSES[task.status].label} · <Elapsed from={task.started_at} to={task.ended_at} />
        </span>
      </FoldHead>
      {open.value && <TaskDetails conversation={conversation} number={task.number} />}
    </div>
  );
}

function StopAll({ conversation }: Props) {
  const [asking, setAsking] = useState(false);
  const { tasks, run } = conversation.head.value ?? {};
  const asked = tasks?.stopping === tasks?.unfinished && (!run || conversation.stopping.value);
  const stop = async () => {
    setAsking(true);
    await stopAll(conversation);
    setAsking(false);
  };
  const hint = "Stops the turn and every background task";
  return (
    <StopButton busy={asking || asked} title={hint} stop={stop}>
      {asking || asked ? "Stopping" : "Stop all"}
    </StopButton>
  );
}
