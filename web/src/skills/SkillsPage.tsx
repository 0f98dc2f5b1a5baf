/** Settings, Skills. */

import { Plus, Upload } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { ApiError, api, type Page as Listed } from "../api/client";
import { workspace } from "../conversation/open";
import { FormDialog } from "../settings/dialogs";
import { Rows, Section } from "../settings/parts";
import { useList } from "../settings/useList";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { useAttempt } from "../ui/useAttempt";
import { More } from "../ui/usePages";
import { Editor } from "./dialogs";
import { type Skill, skillsPath } from "./picking";
import { SkillRow } from "./SkillRow";

const FILTER_FROM = 12;
const DESCRIPTION = "Know-how for the agent. Type / in a message to pick one.";

export default function SkillsPage() {
  const skills = useList<Skill>(skillsPath());
  const manages = workspace.value?.can_manage;
  const [writing, setWriting] = useState(false);
  const [filter, setFilter] = useState("");
  const [clash, setClash] = useState<{ file: File; message: string } | null>(null);
  const uploading = useAttempt();
  const input = useRef<HTMLInputElement>(null);

  async function upload(file: File, replace: boolean): Promise<void> {
    const form = new FormData();
    form.set("file", file);
    form.set("replace", String(replace));
    try {
      const { results } = await api.post<Listed<Skill>>(`${skillsPath()}upload/`, form);
      toast(`Uploaded ${results.length > 1 ? `${results.length} skills` : results[0]?.name}.`);
      skills.reload();
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "skill_exists")) throw error;
      setClash({ file, message: error.message });
    }
  }

  const words = filter.trim().toLowerCase();
  const rows = (builtIn: boolean, empty: string) => {
    const shown = skills.items.filter(
      ({ name, description, built_in }) =>
        built_in === builtIn && `${name} ${description}`.toLowerCase().includes(words),
    );
    return (
      <Rows>
        {shown.map((skill) => (
          <SkillRow key={skill.name} skill={skill} onChanged={skills.reload} />
        ))}
        {!shown.length && <li class="muted">{words ? "None matches." : empty}</li>}
      </Rows>
    );
  };
  const actions = manages && (
    <div class="skill-actions">
      <Button icon={Upload} busy={uploading.busy} onClick={() => input.current?.click()}>
        Upload
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setWriting(true)}>
        New skill
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ currentTarget: field }) => {
          const file = field.files?.[0];
          if (file) void uploading.run(() => upload(file, false));
          field.value = "";
        }}
      />
    </div>
  );
  const none = manages
    ? "None yet. Write one, or upload a SKILL.md or a zip of skills."
    : "None yet. A workspace admin can add them.";
  return (
    <Page title="Skills" description={DESCRIPTION} actions={actions}>
      {uploading.error && <Notice tone="error">Nothing was added. {uploading.error}</Notice>}
      {(skills.items.length >= FILTER_FROM || filter) && (
        <input
          class="input"
          type="search"
          aria-label="Filter skills"
          placeholder="Filter skills"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {skills.loaded && (
        <>
          <Section title="This workspace's">{rows(false, none)}</Section>
          <Section title="Built in">{rows(true, "This workspace has replaced them all.")}</Section>
        </>
      )}
      <More list={skills} label="More skills" />
      {writing && <Editor onSaved={skills.reload} onClose={() => setWriting(false)} />}
      {clash && (
        <FormDialog
          title="Replace with the upload?"
          verb="Replace"
          danger
          submit={() => upload(clash.file, true)}
          onClose={() => setClash(null)}
        >
          <p class="muted">{clash.message} The present instructions and files would be lost.</p>
        </FormDialog>
      )}
    </Page>
  );
}
