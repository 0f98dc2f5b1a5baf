/** Adds a memory, or edits one. A place is "personal", "workspace" or a project's id. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { findProject, projectsIn } from "../projects/projects";
import { FormDialog } from "../settings/dialogs";
import { LongTextField, SelectField } from "../ui/Field";

export type SavedMemory = Schemas["SavedMemory"];

const MAX_CHARACTERS = 1000;

export function placeFields(place: string): Record<string, string> {
  return ["personal", "workspace"].includes(place)
    ? { scope: place }
    : { scope: "project", project: place };
}

export function PlaceOptions({ workspace }: { workspace: string }) {
  return (
    <>
      <option value="personal">Personal</option>
      <option value="workspace">Workspace</option>
      {projectsIn(workspace).map(({ id, name }) => (
        <option key={id} value={id}>
          Project: {name}
        </option>
      ))}
    </>
  );
}

function readersOf(place: string): string {
  if (place === "personal") return "Only you see it. It is used in your private conversations.";
  if (place === "workspace") return "Every member can read and change it.";
  return findProject(place)?.open
    ? "Every member can read and change it. It is used in this project."
    : "Only you see it while the project is personal. It is used in this project.";
}

type Props = {
  workspace: string;
  memory?: SavedMemory;
  firstPlace: string;
  onSaved: () => void;
  onClose: () => void;
};

export function MemoryDialog({ workspace, memory, firstPlace, onSaved, onClose }: Props) {
  const [text, setText] = useState(memory?.text ?? "");
  const [place, setPlace] = useState(memory ? (memory.project ?? memory.scope) : firstPlace);
  const [always, setAlways] = useState(memory?.always ?? false);
  const over = [...text.trim()].length - MAX_CHARACTERS;

  async function save(): Promise<void> {
    const body = { workspace, text, always, ...placeFields(place) };
    await (memory ? api.patch(`memories/${memory.id}/`, body) : api.post("memories/", body));
    onSaved();
  }
  return (
    <FormDialog
      title={memory ? "Edit memory" : "New memory"}
      verb="Save"
      submit={save}
      onClose={onClose}
    >
      <LongTextField
        label="What to remember"
        hint="One fact or preference, in up to 1,000 characters."
        error={
          over > 0
            ? `That is ${over.toLocaleString()} over the limit of 1,000 characters.`
            : undefined
        }
        rows={4}
        required
        dir="auto"
        value={text}
        onValue={setText}
      />
      <SelectField label="Scope" hint={readersOf(place)} value={place} onValue={setPlace}>
        <PlaceOptions workspace={workspace} />
      </SelectField>
      <SelectField
        label="Use it"
        hint={always ? "Best for a preference, such as a language or a tone." : "Best for a fact."}
        value={always ? "always" : "matching"}
        onValue={(value) => setAlways(value === "always")}
      >
        <option value="matching">When a message shares words with it</option>
        <option value="always">Always</option>
      </SelectField>
    </FormDialog>
  );
}
