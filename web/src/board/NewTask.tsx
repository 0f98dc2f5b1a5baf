/** Puts a new task in Backlog. */

import { useId, useState } from "preact/hooks";
import { api } from "../api/client";
import type { State } from "../api/types";
import { findProject, projectsIn } from "../projects/projects";
import { me } from "../session";
import { putRow } from "../sidebar/rows";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/Toasts";
import { useAttempt } from "../ui/useAttempt";
import type { Filter } from "./columns";
import { membersOf } from "./members";

export function NewTask({ filter, onClose }: { filter: Filter; onClose: () => void }) {
  const { workspace } = filter;
  const form = useId();
  const [title, setTitle] = useState("");
  const [project, setProject] = useState(filter.project);
  const [assignee, setAssignee] = useState(me.value?.id ?? "");
  const { busy, error, onSubmit } = useAttempt();
  const forOther = assignee !== me.value?.id;
  const open = forOther || !!findProject(project)?.opens_conversations;
  const close = () => document.getElementById(form)?.closest("dialog")?.close();
  const add = async () => {
    const fields = { workspace, title, project: project || null, assignee, open, backlog: true };
    putRow(await api.post<State>("conversations/", fields));
    toast("Added to Backlog.");
    close();
  };
  const actions = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} busy={busy}>
        Add to Backlog
      </Button>
    </>
  );
  return (
    <Dialog title="New task" onClose={onClose} actions={actions}>
      <form id={form} class="new-task" onSubmit={onSubmit(add)}>
        <TextField
          label="Title"
          required
          pattern=".*\S.*"
          title="A title needs more than spaces."
          maxLength={200}
          value={title}
          onValue={setTitle}
        />
        <SelectField label="Project" value={project} onValue={setProject}>
          <option value="">No project</option>
          <ProjectOptions workspace={workspace} />
        </SelectField>
        <SelectField
          label="Assignee"
          hint={open ? "Everyone in the workspace will see it." : "Only you will see it."}
          value={assignee}
          onValue={setAssignee}
        >
          {membersOf(workspace).map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
        {error && <Notice tone="error">{error}</Notice>}
      </form>
    </Dialog>
  );
}

export function ProjectOptions({ workspace }: { workspace: string }) {
  return (
    <>
      {projectsIn(workspace).map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </>
  );
}
