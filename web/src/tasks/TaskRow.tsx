/** The timeline's two rows for a task: the call that started it, and its final event. */

import { Activity } from "lucide-preact";
import type { Block } from "../api/types";
import { Fold } from "../timeline/Fold";
import type { EntryProps } from "../timeline/Timeline";
import { targetOf } from "../timeline/tools";
import { lazy } from "../ui/lazy";
import { STATUSES, StatusIcon } from "./Status";

const TaskDetails = lazy(() => import("./TaskDetails"));

export function TaskStart({ entry: { number }, call, conversation }: EntryProps & { call: Block }) {
  const head = (
    <>
      <span class="fold-icon">
        <Activity />
      </span>
      <span class="fold-label">Started task</span>
      <code class="tool-target truncate">{targetOf(call)}</code>
    </>
  );
  return (
    <Fold head={head} open={conversation.kept(`fold/${number}`, false)}>
      <TaskDetails conversation={conversation} number={number} />
    </Fold>
  );
}

export function TaskEnd({ entry: { number, task, text }, conversation }: EntryProps) {
  if (!task) return null;
  const head = (
    <>
      <StatusIcon status={task.status} />
      <span class="fold-label">Task {STATUSES[task.status].label.toLowerCase()}</span>
      <code class="tool-target truncate">{task.command}</code>
    </>
  );
  return (
    <Fold head={head} open={conversation.kept(`fold/${number}`, false)}>
      {task.number ? (
        <TaskDetails conversation={conversation} number={task.number} />
      ) : (
        <pre class="output" tabIndex={0}>
          {text.replace(/<\/?(note|task_output)>/g, "")}
        </pre>
      )}
    </Fold>
  );
}
