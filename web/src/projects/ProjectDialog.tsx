/** Creates a project, or shows and changes its settings. */

import { RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, newKey } from "../api/client";
import type { Project } from "../api/types";
import { focusComposer } from "../chat/Composer";
import { isTouch } from "../chat/submit";
import { workspace } from "../conversation/open";
import { navigate } from "../router";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { LongTextField, SelectField, TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { given } from "./GitHub";
import { editProject, findProject, putProject, recheckProjects } from "./projects";
import { ExistingSource, NewSource, type Origin } from "./Source";
import { changesOf, type Variable, Variables } from "./Variables";
import "./dialog.css";

const FORM = "project-form";
const AUDIENCES = {
  personal: { open: false, opens_conversations: false },
  files: { open: true, opens_conversations: false },
  everything: { open: true, opens_conversations: true },
};
type Audience = keyof typeof AUDIENCES;

function audienceOf(project?: Project): Audience {
  if (!project?.open) return "personal";
  return project.opens_conversations ? "everything" : "files";
}

/** Unlike removing the dialog, this gives the focus back to what opened it. */
function dismiss(): void {
  document.getElementById(FORM)?.closest("dialog")?.close();
}

export default function ProjectDialog({ id }: { id: string }) {
  const project = findProject(id);
  const [key] = useState(newKey);
  const [name, setName] = useState(project?.name ?? "");
  const [audience, setAudience] = useState(audienceOf(project));
  const [instructions, setInstructions] = useState(project?.instructions ?? "");
  const [script, setScript] = useState(project?.setup_script ?? "");
  const [origin, setOrigin] = useState<Origin>({});
  const [variables, setVariables] = useState<Variable[]>(
    project?.variables.map((name) => ({ name, value: null, saved: true })) ?? [],
  );
  const { busy, error, onSubmit } = useAttempt();
  const close = () => editProject(null);
  const where = workspace.value?.id ?? "";
  const onGitHub = project ? project.connected : !!origin.repository;
  const locked = !!project && !project.can_manage;

  const save = async () => {
    const { repository, ...source } = origin;
    const body = { name, instructions, setup_script: script, ...AUDIENCES[audience], ...source };
    const all = { ...body, variables: changesOf(project?.variables ?? [], variables) };
    const collection = repository ? "github/projects/" : "projects/";
    const saved = await (project
      ? api.patch<Project>(`projects/${id}/`, all)
      : api.post<Project>(collection, { ...all, repository, workspace: where }, key));
    putProject(saved);
    if (project && repository && Object.keys(given(repository)).length) {
      await api.put(`projects/${id}/repository/`, given(repository));
      recheckProjects();
    }
    dismiss();
    close();
    if (project) return;
    navigate(`/p/${saved.id}`);
    if (!isTouch()) focusComposer();
  };
  const actions = (
    <>
      <Button variant="ghost" onClick={dismiss}>
        {locked ? "Close" : "Cancel"}
      </Button>
      {!locked && (
        <Button variant="primary" type="submit" form={FORM} busy={busy}>
          {project ? "Save" : "Create project"}
        </Button>
      )}
    </>
  );
  return (
    <Dialog title={project ? "Project settings" : "New project"} onClose={close} actions={actions}>
      <form
        id={FORM}
        class="project-form"
        onSubmit={onSubmit(save)}
        tabIndex={locked ? 0 : undefined}
      >
        {locked && <Notice>Only its creator or a workspace admin can change this project.</Notice>}
        {project && <Preparation project={project} />}
        <fieldset disabled={locked}>
          <TextField label="Name" required maxLength={100} value={name} onValue={setName} />
          {project ? (
            <ExistingSource project={project} origin={origin} onOrigin={setOrigin} />
          ) : (
            <NewSource workspace={where} origin={origin} onOrigin={setOrigin} />
          )}
          <SelectField
            label="Who can open it"
            hint={
              audience !== "personal" &&
              (onGitHub
                ? "Every member can read its code, change its memories, and have the agent push to GitHub."
                : "Every member can read and change all of its files and memories.")
            }
            value={audience}
            onValue={(value) => setAudience(value as Audience)}
          >
            <option value="personal">Only its creator</option>
            <option value="files">The workspace, with private conversations</option>
            <option value="everything">The workspace, with open conversations</option>
          </SelectField>
          <LongTextField
            label="Instructions"
            placeholder="What the agent should know and do in every conversation here"
            value={instructions}
            onValue={setInstructions}
          />
          <details open={!!project?.setup_script || !!project?.variables.length}>
            <summary>Set-up script and secrets</summary>
            <LongTextField
              label="Set-up script"
              class="input code"
              spellcheck={false}
              hint={
                onGitHub
                  ? "Bash. It runs now, and once in each task’s checkout."
                  : "Bash. It runs now, and again whenever it is changed."
              }
              placeholder="pip install -r requirements.txt"
              value={script}
              onValue={setScript}
            />
            <Variables rows={variables} onRows={setVariables} />
          </details>
        </fieldset>
      </form>
      {error && <Notice tone="error">{error}</Notice>}
    </Dialog>
  );
}

/** How the clone and the set-up script went. */
function Preparation({ project }: { project: Project }) {
  const { busy, error, run } = useAttempt();
  const { id, status, log, setup_script, can_manage } = project;
  if (status === "preparing") return <Notice>Setting up…</Notice>;
  if (status === "ready" && !setup_script) return null;
  const again = can_manage && (
    <Button
      small
      icon={RotateCw}
      busy={busy}
      onClick={() => run(async () => putProject(await api.post(`projects/${id}/prepare/`)))}
    >
      Run again
    </Button>
  );
  return (
    <>
      <Notice tone={status === "ready" && !error ? "success" : "error"} actions={again}>
        {error || (status === "ready" ? "The set-up script has run." : "Setting up failed.")}
      </Notice>
      {log && <textarea class="input code" aria-label="Set-up log" readOnly rows={4} value={log} />}
    </>
  );
}
