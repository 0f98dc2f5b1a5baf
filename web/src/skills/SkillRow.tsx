/** One skill on the Skills page, with what this person may do to it. */

import { Download, Ellipsis, Pencil, Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, ROOT } from "../api/client";
import { workspace } from "../conversation/open";
import { FormDialog } from "../settings/dialogs";
import { Row } from "../settings/parts";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { toastError } from "../ui/Toasts";
import { Editor, Reader, type Whole } from "./dialogs";
import { type Skill, skillsPath } from "./picking";

export function SkillRow({ skill, onChanged }: { skill: Skill; onChanged: () => void }) {
  const { name, description, built_in } = skill;
  const path = `${skillsPath()}${name}/`;
  const manages = workspace.value?.can_manage;
  const [enabled, setEnabled] = useState(!!skill.enabled);
  const [open, setOpen] = useState<{ whole: Whole; editing: boolean } | null>(null);
  const [deleting, setDeleting] = useState(false);
  useEffect(() => setEnabled(!!skill.enabled), [skill]);

  // Someone else may have renamed or deleted it.
  const failed = (error: unknown) => {
    toastError(error);
    onChanged();
  };
  const show = (editing: boolean) => () =>
    api.get<Whole>(path).then((whole) => setOpen({ whole, editing }), failed);
  async function flip(): Promise<void> {
    setEnabled(!enabled);
    try {
      await api.patch(path, { enabled: !enabled });
    } catch (error) {
      setEnabled(enabled);
      failed(error);
    }
  }

  const title = (
    <>
      <button type="button" class="skill-name" onClick={show(false)}>
        {name}
      </button>
      {!enabled && !manages && <Badge>Off</Badge>}
    </>
  );
  const label = `Menu of ${name}`;
  return (
    <Row title={title} hint={<span class="skill-description">{description}</span>}>
      <Menu
        label={label}
        placement="bottom-end"
        trigger={{ small: true, class: "icon", icon: Ellipsis, "aria-label": label }}
      >
        {manages && !built_in && (
          <MenuItem icon={Pencil} onSelect={show(true)}>
            Edit
          </MenuItem>
        )}
        <MenuItem icon={Download} href={`${ROOT}${path}download/`}>
          Download
        </MenuItem>
        {manages && !built_in && (
          <MenuItem icon={Trash2} onSelect={() => setDeleting(true)}>
            Delete
          </MenuItem>
        )}
      </Menu>
      {manages && (
        <button
          type="button"
          role="switch"
          class="switch"
          aria-label={name}
          aria-checked={enabled}
          onClick={flip}
        />
      )}
      {open?.editing && (
        <Editor skill={open.whole} onSaved={onChanged} onClose={() => setOpen(null)} />
      )}
      {open && !open.editing && <Reader skill={open.whole} onClose={() => setOpen(null)} />}
      {deleting && (
        <FormDialog
          title={`Delete ${name}?`}
          verb="Delete"
          danger
          submit={() => api.delete(path).then(onChanged)}
          onClose={() => setDeleting(false)}
        >
          <p class="muted">Its instructions and files go for good. To keep them, switch it off.</p>
        </FormDialog>
      )}
    </Row>
  );
}
