/** The dialogs in which a skill is read and written. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { sizeInWords } from "../panel/viewer/kinds";
import { FormDialog } from "../settings/dialogs";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { LongTextField, TextField } from "../ui/Field";
import { useWindowEvent } from "../ui/useWindowEvent";
import { skillsPath } from "./picking";

export type Whole = Schemas["WholeSkill"];

type EditorProps = { skill?: Whole; onSaved: () => void; onClose: () => void };

export function Editor({ skill, onSaved, onClose }: EditorProps) {
  const [name, setName] = useState(skill?.name ?? "");
  const [description, setDescription] = useState(skill?.description ?? "");
  const [instructions, setInstructions] = useState(skill?.instructions ?? "");
  async function save(): Promise<void> {
    const body = { name, description, instructions };
    await (skill ? api.patch(`${skillsPath()}${skill.name}/`, body) : api.post(skillsPath(), body));
    onSaved();
  }
  // Pages of instructions are too much to lose to a stray Esc or reload. Cancel still closes.
  const unsaved = instructions !== (skill?.instructions ?? "");
  useWindowEvent("keydown", (event) => unsaved && event.key === "Escape" && event.preventDefault());
  useWindowEvent("beforeunload", (event) => unsaved && event.preventDefault());
  const title = skill ? `Edit ${skill.name}` : "New skill";
  return (
    <FormDialog title={title} verb="Save" submit={save} onClose={onClose}>
      <div class="settings-form skill-editor">
        <TextField
          label="Name"
          hint="Letters, digits and hyphens. People type it after / to pick the skill."
          placeholder="weekly-report"
          autocapitalize="none"
          required
          maxLength={64}
          value={name}
          onValue={setName}
        />
        <LongTextField
          label="Description"
          hint="What it does and when to use it. The agent decides by this whether to load it."
          rows={2}
          required
          value={description}
          onValue={setDescription}
        />
        <LongTextField
          label="Instructions"
          hint="In Markdown. To add scripts or reference files, upload the skill as a zip."
          required
          value={instructions}
          onValue={setInstructions}
        />
        {skill && <Files files={skill.files} />}
      </div>
    </FormDialog>
  );
}

export function Reader({ skill, onClose }: { skill: Whole; onClose: () => void }) {
  const close = (
    <form method="dialog">
      <Button type="submit">Close</Button>
    </form>
  );
  return (
    <Dialog title={skill.name} onClose={onClose} actions={close}>
      <p class="muted">{skill.description}</p>
      <section class="skill-text" aria-label="Instructions" tabIndex={0}>
        <Markdown text={skill.instructions} growing={false} />
      </section>
      <Files files={skill.files} />
    </Dialog>
  );
}

function Files({ files }: Pick<Whole, "files">) {
  if (!files.length) return null;
  return (
    <details class="skill-files">
      <summary>{files.length === 1 ? "1 more file" : `${files.length} more files`}</summary>
      <ul tabIndex={0}>
        {files.map(({ path, size }) => (
          <li key={path}>
            <code>{path}</code>
            <span class="muted">{sizeInWords(size)}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
