/** A conversation's active and recent background tasks, and Stop all. */

import { Square } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Page } from "../api/client";
import type { Task } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { FoldHead } from "../timeline/Fold";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { stopAll } from "./commands";
import { STATUSES, StatusIcon } from "./Status";
import TaskDetails from "./TaskDetails";
import { Elapsed } from "./Times";
import { Unfetched } from "./Unfetched";
import { useFetched } from "./useFetched";

type Props = { conversation: Conversation };

export default function TasksTab({ conversation }: Props) {
  const path = `conversations/${conversation.id.value}/tasks/`;
  const fetched = useFetched<Page<Task>>(conversation, path);
  const tasks = fetched.value?.results;
  if (tasks?.length === 0) {
    return (
      <Empty title="No background tasks">
        Ask the agent to run something long in the background, such as tests or a server.
      </Empty>
    );
  }
  const active = tasks?.filter((task) => !task.ended_at) ?? [];
  const recent = tasks?.filter((task) => task.ended_at) ?? [];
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
          {STATUSES[task.status].label} · <Elapsed task={task} />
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
    <Button small icon={Square} busy={asking || asked} title={hint} onClick={stop}>
      {asking || asked ? "Stopping" : "Stop all"}
    </Button>
  );
}
