/** A turn's artifacts and its changed files, loaded a page at a time. */

import type { Schemas } from "../api/types";
import { OwnCard } from "../artifacts/ArtifactCard";
import type { Conversation } from "../conversation/conversation";
import { Diff } from "../timeline/Diff";
import { FoldHead } from "../timeline/Fold";
import { Badge, type Tone } from "../ui/Notice";
import { More, usePages } from "../ui/usePages";
import { Tally } from "./Tally";

type File = Schemas["FileDiff"];
type Props = { turn: string; conversation: Conversation };

/** Files start open until this many characters of diff are drawn. */
const OPEN_CHARACTERS = 20_000;
const VERBS: Partial<Record<File["verb"], { label: string; tone?: Tone }>> = {
  added: { label: "New", tone: "success" },
  deleted: { label: "Deleted", tone: "error" },
  renamed: { label: "Renamed" },
};

export default function TurnDiff({ turn, conversation }: Props) {
  const list = usePages<Schemas["TurnDiff"]>(`${turn}diff/`);
  const artifacts = list.pages[0]?.artifacts ?? [];
  let drawn = 0;
  return (
    <>
      {artifacts.length > 0 && (
        <div class="changes-artifacts">
          {artifacts.map((artifact) => (
            <OwnCard key={artifact.number} artifact={artifact} conversation={conversation} />
          ))}
        </div>
      )}
      {list.pages.flatMap(({ results }) =>
        results.map((file) => {
          drawn += file.patch.length;
          const starts = drawn < OPEN_CHARACTERS && file.verb !== "deleted" && !!file.patch;
          const open = conversation.kept(`${turn}${file.path}`, starts);
          return (
            <div key={file.path} class="changed-file">
              <FoldHead open={open}>
                <FileHead file={file} />
              </FoldHead>
              {open.value && <FileBody file={file} />}
            </div>
          );
        }),
      )}
      <More list={list} label="Show more files" />
    </>
  );
}

function FileHead({ file }: { file: File }) {
  const verb = VERBS[file.verb];
  const name = file.verb === "renamed" ? `${file.old_path} → ${file.path}` : file.path;
  return (
    <>
      <code class="truncate" title={name}>
        {name}
      </code>
      {verb && <Badge tone={verb.tone}>{verb.label}</Badge>}
      {file.binary && <Badge>Binary</Badge>}
      <Tally {...file} />
    </>
  );
}

function FileBody({ file: { patch, note, binary } }: { file: File }) {
  const otherwise = binary ? "A binary file has no lines to show." : "No line changed.";
  return (
    <>
      {patch && <Diff text={patch} />}
      {(note || !patch) && <p class="muted">{note || otherwise}</p>}
    </>
  );
}
