/** Where a project's files come from. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Project, Schemas } from "../api/types";
import { SelectField, TextField } from "../ui/Field";
import { toastError } from "../ui/Toasts";
import { ExistingRepository, NewRepository, type Settings, useConnection } from "./GitHub";

export type Origin = {
  folder?: string;
  git_url?: string;
  git_token?: string;
  repository?: Settings;
};
type Props = { origin: Origin; onOrigin: (origin: Origin) => void };

export function NewSource({ workspace, origin, onOrigin }: Props & { workspace: string }) {
  const [folders, setFolders] = useState<Schemas["Folder"][]>([]);
  useEffect(() => {
    api.all<Schemas["Folder"]>(`folders/?workspace=${workspace}`).then(setFolders, toastError);
  }, [workspace]);
  const fromGit = origin.git_url !== undefined;
  const remote: Record<string, Origin> = { git: { git_url: "" }, github: { repository: {} } };
  const pick = (value: string) => onOrigin(remote[value] ?? { folder: value || undefined });
  return (
    <>
      <SelectField
        label="Start from"
        value={fromGit ? "git" : origin.repository ? "github" : (origin.folder ?? "")}
        onValue={pick}
      >
        <option value="">An empty folder</option>
        <option value="github">GitHub, with pull requests</option>
        <option value="git">A Git repository</option>
        {folders.map(({ id, path }) => (
          <option key={id} value={id}>
            The server's folder {path}
          </option>
        ))}
      </SelectField>
      {fromGit && <GitFields origin={origin} onOrigin={onOrigin} />}
      {origin.repository && (
        <NewRepository
          settings={origin.repository}
          onSettings={(repository) => onOrigin({ repository })}
        />
      )}
    </>
  );
}

export function ExistingSource({ project, origin, onOrigin }: Props & { project: Project }) {
  const { git_url, folder, cloned, status } = project;
  const github = useConnection(project);
  if (!git_url && !folder) return null;
  const mendable = !cloned && status === "failed" && github.connection?.repository === null;
  return (
    <>
      {mendable ? (
        <GitFields origin={{ git_url, ...origin }} onOrigin={onOrigin} />
      ) : (
        <p class="muted project-source">
          {folder ? "Linked to" : "Cloned from"} <code>{folder ?? git_url}</code>
        </p>
      )}
      {git_url && (
        <ExistingRepository
          {...github}
          settings={origin.repository}
          onSettings={(repository) => onOrigin({ ...origin, repository })}
        />
      )}
    </>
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
