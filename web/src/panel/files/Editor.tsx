/** Edits a text file. The edit is kept until it is saved or discarded, whatever else happens. */

import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ApiError, api, explain } from "../../api/client";
import type { Schemas } from "../../api/types";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { pathTo, type SandboxFile } from "./place";

export type Edit = Schemas["FileText"] & { saved: string };

/** The edits that leaving the page would lose, on show or not. */
const edits = new Set<Signal<Edit | null>>();
addEventListener("beforeunload", (event) => {
  if ([...edits].some(({ value }) => value?.text !== value?.saved)) event.preventDefault();
});

export async function loadEdit(place: string, path: string): Promise<Edit> {
  const file = await api.get<Schemas["FileText"]>(pathTo(place, "text/", { path }));
  return { ...file, saved: file.text };
}

type Props = { place: string; path: string; edit: Signal<Edit | null> };

export function Editor({ place, path, edit }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [saving, setSaving] = useState(false);
  const [error, setError] = useState<unknown>();
  useLayoutEffect(() => {
    edits.add(edit);
    field.current?.setSelectionRange(0, 0);
    field.current?.focus();
  }, [edit]);
  if (!edit.value) return null;
  const { text, saved, version } = edit.value;

  const finish = () => {
    field.current?.closest<HTMLElement>(".panel")?.focus();
    edits.delete(edit);
    edit.value = null;
  };
  const save = async (overwrite = false) => {
    if (saving) return;
    setSaving(true);
    try {
      const now = overwrite && (await api.get<SandboxFile>(pathTo(place, "info/", { path })));
      await api.put(`${place}text/`, { path, text, version: now ? now.version : version });
      finish();
    } catch (refusal) {
      setError(refusal);
    }
    setSaving(false);
  };
  const overwrite = error instanceof ApiError && error.code === "changed" && (
    <Button small onClick={() => save(true)}>
      Overwrite
    </Button>
  );
  return (
    <>
      <div class="panel-bar">
        <span class="muted">{text === saved ? "Editing" : "Unsaved changes"}</span>
        <Button small variant="ghost" onClick={finish}>
          {text === saved ? "Cancel" : "Discard"}
        </Button>
        <Button
          small
          variant="primary"
          busy={saving}
          disabled={text === saved}
          onClick={() => save()}
        >
          Save
        </Button>
      </div>
      {!!error && (
        <div class="editor-notice">
          <Notice tone="error" actions={overwrite}>
            {explain(error)} Your edit is kept here.
          </Notice>
        </div>
      )}
      <textarea
        ref={field}
        class="editor"
        aria-label={`Text of ${path}`}
        spellcheck={false}
        autocapitalize="off"
        readOnly={saving}
        value={text}
        onInput={({ currentTarget }) => {
          edit.value = { text: currentTarget.value, saved, version };
        }}
        onKeyDown={(event) => {
          if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          void save();
        }}
      />
    </>
  );
}
