/** One file of the sandbox, shown or being edited. It follows the agent's changes. */

import { Download, Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Conversation } from "../../conversation/conversation";
import { ago } from "../../time";
import { Button } from "../../ui/Button";
import { toastError } from "../../ui/Toasts";
import { showDetail } from "../state";
import { Loaded, useLoad } from "../useLoad";
import { mayBeText, sizeInWords } from "../viewer/kinds";
import { Preview } from "../viewer/Preview";
import { type Edit, Editor, loadEdit } from "./Editor";
import { pathTo, placeOf, type SandboxFile, urlTo, useFilesRevision } from "./place";

export function showFile(conversation: Conversation, path: string): void {
  showDetail(conversation, {
    key: `file/${path}`,
    title: path.slice(path.lastIndexOf("/") + 1),
    content: <OpenFile conversation={conversation} path={path} />,
  });
}

function OpenFile({ conversation, path }: { conversation: Conversation; path: string }) {
  const place = placeOf(conversation);
  const edit = conversation.kept<Edit | null>(`${place}edit/${path}`, null);
  const [opening, setOpening] = useState(false);
  const load = useLoad(
    () => api.get<SandboxFile>(pathTo(place, "info/", { path })),
    [place, useFilesRevision(conversation), !edit.value],
  );
  if (edit.value) return <Editor place={place} path={path} edit={edit} />;

  const startEditing = async () => {
    setOpening(true);
    edit.value = await loadEdit(place, path).catch((error) => toastError(error) ?? null);
    setOpening(false);
  };
  return (
    <Loaded load={load}>
      {({ name, size, modified, version }) => (
        <>
          <div class="panel-bar">
            <span class="muted truncate">
              {sizeInWords(size)} · {ago(modified)}
            </span>
            {mayBeText(name) && (
              <Button small variant="ghost" icon={Pencil} busy={opening} onClick={startEditing}>
                Edit
              </Button>
            )}
            <a class="button ghost small" href={urlTo(place, "content/", { path })} download>
              <Download />
              Download
            </a>
          </div>
          <Preview key={version} address={pathTo(place, "preview/", { path })} />
        </>
      )}
    </Loaded>
  );
}
