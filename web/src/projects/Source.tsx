/** Where a project's files come from. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, Schemas } from "../api/types";
import { SelectField, TextField } from "../ui/Field";
import { toastError } from "../ui/Toasts";

export type Origin = { folder?: string; git_url?: string; git_token?: string };
type Props = { origin: Origin; onOrigin: (origin: Origin) => void };

export function NewSource({ workspace, origin, onOrigin }: Props & { workspace: string }) {
  const [folders, setFolders] = useState<Schemas["Folder"][]>([]);
  useEffect(() => {
    api.all<Schemas["Folder"]>(`folders/?workspace=${workspace}`).then(setFolders, toastError);
  }, [workspace]);
  const fromGit = origin.git_url !== undefined;
  const pick = (value: string) =>
    onOrigin(value === "git" ? { git_url: "" } : { folder: value || undefined });
  return (
    <>
      <SelectField
        label="Start from"
        value={fromGit ? "git" : (origin.folder ?? "")}
        onValue={pick}
      >
        <option value="">An empty folder</option>
        <option value="git">A Git repository</option>
        {folders.map(({ id, path }) => (
          <option key={id} value={id}>
            The server's folder {path}
          </option>
        ))}
      </SelectField>
      {fromGit && <GitFields origin={origin} onOrigin={onOrigin} />}
    </>
  );
}

export function ExistingSource({ project, origin, onOrigin }: Props & { project: Project }) {
  const { git_url, folder, cloned, status } = project;
  if (git_url && !cloned && status === "failed") {
    return <GitFields origin={{ git_url, ...origin }} onOrigin={onOrigin} />;
  }
  if (!git_url && !folder) return null;
  return (
    <p class="muted project-source">
      {folder ? "Linked to" : "Cloned from"} <code>{folder ?? git_url}</code>
    </p>
  );
}

function GitFields({ origin, onOrigin }: Props) {
  return (
    <>
      <TextField
        label="Git URL"
        type="url"
        required
        placeholder="https://example.com/team/repository.git"
        value={origin.git_url ?? ""}
        onValue={(git_url) => onOrigin({ ...origin, git_url })}
      />
      <TextField
        label="Access token"
        type="password"
        autocomplete="new-password"
        hint="Only for a private repository. The agent never sees it."
        value={origin.git_token ?? ""}
        onValue={(git_token) => onOrigin({ ...origin, git_token })}
      />
    </>
  );
}
