/** An artifact in the panel: a version picker, a folder's files, and the preview of one file. */

import { ChevronDown } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { Loaded, useLoad } from "../panel/useLoad";
import { Preview } from "../panel/viewer/Preview";
import { ago } from "../time";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { DownloadLink } from "./ArtifactCard";
import { type Artifact, addressOf } from "./kinds";

type Props = { conversation: Conversation; artifact: Artifact };

export default function ArtifactView({ conversation, artifact }: Props) {
  const id = conversation.id.value ?? "";
  const address = addressOf(id, artifact);
  const [version, setVersion] = useState(artifact.version);
  const [picked, setPicked] = useState("");
  const load = useLoad(
    () => api.get<Schemas["ArtifactState"]>(`${address}?version=${version}`),
    [version, conversation.entries.lastTurnEnd.value],
  );
  return (
    <Loaded load={load}>
      {(shown) => {
        const file = shown.files.includes(picked) ? picked : (shown.files[0] ?? "");
        const query = new URLSearchParams({ version: String(shown.version), file });
        return (
          <>
            <div class="panel-bar artifact-bar">
              {shown.files.length > 1 ? (
                <select
                  class="input"
                  aria-label="File"
                  value={file}
                  onChange={(event) => setPicked(event.currentTarget.value)}
                >
                  {shown.files.map((path) => (
                    <option key={path}>{path}</option>
                  ))}
                </select>
              ) : (
                <span class="muted truncate">{file}</span>
              )}
              <Versions shown={shown} onPick={setVersion} />
              <DownloadLink conversation={id} artifact={shown} />
            </div>
            <Preview key={String(query)} address={`${address}preview/?${query}`} />
          </>
        );
      }}
    </Loaded>
  );
}

function Versions(props: { shown: Schemas["ArtifactState"]; onPick: (version: number) => void }) {
  const { shown, onPick } = props;
  const face = (
    <>
      Version {shown.version}
      <ChevronDown />
    </>
  );
  return (
    <Menu label="Versions" trigger={{ small: true, children: face }}>
      <MenuGroup>
        {shown.versions.map(({ version, created_at }) => (
          <MenuItem
            key={version}
            hint={ago(created_at)}
            checked={version === shown.version}
            onSelect={() => onPick(version)}
          >
            Version {version}
          </MenuItem>
        ))}
      </MenuGroup>
    </Menu>
  );
}
