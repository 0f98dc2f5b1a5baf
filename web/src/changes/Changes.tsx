/** The files that a turn changed: a summary with Undo, which opens to the diff. */

import { FileDiff, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, explain } from "../api/client";
import { FoldHead } from "../timeline/Fold";
import type { EntryProps } from "../timeline/Timeline";
import { Button } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Badge, Notice } from "../ui/Notice";
import { counted, Tally } from "./Tally";
import "./changes.css";

const TurnDiff = lazy(() => import("./TurnDiff"));

export function Changes({ entry: { number, changes }, conversation }: EntryProps) {
  const [undoing, setUndoing] = useState(false);
  const [refusal, setRefusal] = useState("");
  if (!changes) return null;
  if (changes.problem)
    return <Notice tone="warning">This turn's diff was not recorded. {changes.problem}</Notice>;

  const open = conversation.kept(`changes/${number}`, false);
  const turn = `conversations/${conversation.id.value}/turns/${number}/`;
  const undo = async ({ currentTarget }: MouseEvent) => {
    // The button is about to go, so the keyboard's place moves to the summary.
    (currentTarget as Element).parentElement?.querySelector("button")?.focus();
    setUndoing(true);
    setRefusal("");
    // The entry comes back as an event, like any other change.
    await api.post(`${turn}undo/`).catch((error) => setRefusal(explain(error)));
    setUndoing(false);
  };
  return (
    <div class="changes card">
      <div class="changes-head">
        <FoldHead open={open}>
          <FileDiff />
          <span class="fold-label">{counted(changes.files, "file")} changed</span>
          <Tally {...changes} />
          <span class="changes-paths truncate">{changes.paths.join(", ")}</span>
        </FoldHead>
        {changes.undone ? (
          <Badge>Undone</Badge>
        ) : (
          <Button small variant="ghost" icon={Undo2} busy={undoing} onClick={undo}>
            Undo
          </Button>
        )}
      </div>
      {refusal && !changes.undone && <Notice tone="error">{refusal}</Notice>}
      {open.value && <TurnDiff turn={turn} conversation={conversation} />}
    </div>
  );
}

export function Undone({ entry: { author, changes } }: EntryProps) {
  const files = changes?.files === 1 ? changes.paths[0] : counted(changes?.files ?? 0, "file");
  return (
    <p class="divider">
      <Undo2 />
      <span class="truncate">
        {author?.name} undid a turn's changes to {files}
      </span>
    </p>
  );
}
