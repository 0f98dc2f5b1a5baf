/** One folder of the sandbox at a time. Files are uploaded to it by button or by dropping them. */

import { ChevronRight, Download, FileQuestionMark, Folder, RotateCw, Upload } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Conversation } from "../../conversation/conversation";
import { ago, inFull } from "../../time";
import { Button, IconButton } from "../../ui/Button";
import { Empty } from "../../ui/Empty";
import { toast } from "../../ui/Toasts";
import { Loaded, useLoad } from "../useLoad";
import { iconOf, sizeInWords } from "../viewer/kinds";
import { showFile } from "./OpenFile";
import { pathTo, placeOf, type SandboxFile, urlTo, useFilesRevision } from "./place";
import { UploadRows } from "./UploadRows";
import { upload, uploaded } from "./uploads";
import "./files.css";

export function FolderView({ conversation }: { conversation: Conversation }) {
  const place = placeOf(conversation);
  const folder = conversation.kept(`${place}folder`, "");
  const path = folder.value;
  const load = useLoad(
    () => api.get<Schemas["SandboxFolder"]>(pathTo(place, "", { path })),
    [place, path, useFilesRevision(conversation), uploaded.value],
  );
  const area = useRef<HTMLElement>(null);
  const enter = (to: string) => {
    folder.value = to;
    area.current?.focus({ preventScroll: true }); // What had the focus is about to go.
  };
  const opened = conversation.kept(`${place}opened`, "");
  const open = (file: SandboxFile) => {
    if (file.kind === "folder") return enter(file.path);
    opened.value = file.path;
    showFile(conversation, file.path);
  };
  // Back from a file leads to its row, unless the person has moved on meanwhile.
  useLayoutEffect(() => {
    if (!load.value) return;
    const at = load.value.files.findIndex((file) => file.path === opened.value);
    const row = area.current?.querySelectorAll<HTMLElement>(".file-row > button")[at];
    if (document.activeElement?.matches(".panel")) row?.focus();
    opened.value = "";
  }, [load.value]);
  const take = (files: Iterable<File>) => upload(place, path, files);

  return (
    <section ref={area} class="folder" aria-label="Sandbox files" tabIndex={-1} {...useDrop(take)}>
      <div class="panel-bar">
        <Crumbs path={path} onEnter={enter} />
        <IconButton small icon={RotateCw} label="Refresh" onClick={load.again} />
        <UploadButton onFiles={take} />
      </div>
      <UploadRows place={place} />
      <Loaded load={load}>
        {({ files, more }) =>
          files.length ? (
            <ul class="file-rows">
              {files.map((file) => (
                <Row key={file.path} file={file} place={place} onOpen={() => open(file)} />
              ))}
              {more && <li class="file-fact">Only the first {files.length} are listed.</li>}
            </ul>
          ) : (
            <Empty title="No files here yet">Drop some here, or ask the agent to make one.</Empty>
          )
        }
      </Loaded>
    </section>
  );
}

function Crumbs({ path, onEnter }: { path: string; onEnter: (path: string) => void }) {
  const parts = path ? path.split("/") : [];
  return (
    <nav class="crumbs" aria-label="Folder">
      {["Sandbox", ...parts].map((name, depth) => (
        <>
          {depth > 0 && <ChevronRight />}
          <button
            type="button"
            class="truncate"
            aria-current={depth === parts.length}
            onClick={() => onEnter(parts.slice(0, depth).join("/"))}
          >
            {name}
          </button>
        </>
      ))}
    </nav>
  );
}

type RowProps = { file: SandboxFile; place: string; onOpen: () => void };

function Row({ file: { name, path, kind, size, modified }, place, onOpen }: RowProps) {
  const Icon = { folder: Folder, file: iconOf(name), other: FileQuestionMark }[kind];
  return (
    <li class="file-row" data-kind={kind}>
      <button type="button" disabled={kind === "other"} onClick={onOpen}>
        <Icon />
        <span class="truncate">{name}</span>
        <span class="file-fact">{kind === "file" && sizeInWords(size)}</span>
        <time class="file-fact" title={inFull(modified)}>
          {ago(modified)}
        </time>
      </button>
      {kind !== "other" && (
        <a
          class="button ghost small icon"
          href={urlTo(place, kind === "file" ? "content/" : "archive/", { path })}
          download
          aria-label={`Download ${name}`}
          title="Download"
        >
          <Download />
        </a>
      )}
    </li>
  );
}

function UploadButton({ onFiles }: { onFiles: (files: File[]) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button small icon={Upload} onClick={() => picker.current?.click()}>
        Upload
      </Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

function useDrop(onFiles: (files: File[]) => void) {
  const [over, setOver] = useState(false);
  const claim = (hovering: boolean) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(hovering);
  };
  const onDrop = (event: DragEvent) => {
    claim(false)(event);
    const items = [...(event.dataTransfer?.items ?? [])];
    const files = items.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
    if (files.length < items.length) toast("To upload a folder, zip it first.", "warning");
    onFiles(files.flatMap((item) => item.getAsFile() ?? []));
  };
  return { "data-drop": over, onDragOver: claim(true), onDragLeave: claim(false), onDrop };
}
