/** All about one task. It needs only the task's number, and so no message that is loaded. */

import { useState } from "preact/hooks";
import type { Task } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { ago, inFull } from "../time";
import { Part } from "../timeline/Part";
import { stopTask, taskPath } from "./commands";
import { Output } from "./Output";
import { STATUSES } from "./Status";
import { StopButton } from "./StopButton";
import { duration, Elapsed } from "./Times";
import { Unfetched } from "./Unfetched";
import { useFetched } from "./useFetched";
import "../timeline/tool.css";

type Props = { conversation: Conversation; number: number };

export default function TaskDetails({ conversation, number }: Props) {
  const path = taskPath(conversation, number);
  const fetched = useFetched<Task>(conversation, path);
  const task = fetched.value;
  return (
    <div class="task-details">
      <Unfetched of={fetched} />
      {task && (
        <dl class="tool-details">
          <div>
            <dt>Status</dt>
            <dd class="task-standing">
              <Standing task={task} />
              {!task.ended_at && <StopTask conversation={conversation} task={task} />}
            </dd>
          </div>
          <Part name="Command" text={task.command} />
          {task.until && <Part name="Until its output matches" text={task.until} />}
          <Output conversation={conversation} path={path} live={!task.ended_at} downloads />
        </dl>
      )}
    </div>
  );
}

function Standing({ task }: { task: Task }) {
  const code = task.exit_code === null ? "" : ` with exit code ${task.exit_code}`;
  return (
    <div>
      <p role="status">
        {STATUSES[task.status].label}
        {code}
        {task.reason && `. ${task.reason}`}
      </p>
      <p class="muted" title={inFull(task.started_at)}>
        Task {task.number}, started {ago(task.started_at)} for {task.starter}
        <br />
        <Elapsed from={task.started_at} to={task.ended_at} /> of {duration(task.timeout)} allowed
      </p>
    </div>
  );
}

function StopTask({ conversation, task }: { conversation: Conversation; task: Task }) {
  const [asked, setAsked] = useState(false);
  const stop = async () => {
    setAsked(true);
    setAsked(await stopTask(conversation, task.number));
  };
  return (
    <StopButton busy={asked || task.status === "stopping"} stop={stop}>
      Stop task
    </StopButton>
  );
}
