/** Edits the last message in place. Enter runs it again, and Esc cancels. */

import type { Signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { explain } from "../api/client";
import type { Entry } from "../api/types";
import { focusComposer } from "../chat/Composer";
import type { Conversation } from "../conversation/conversation";
import { rerun } from "../conversation/reruns";
import Chips from "../skills/Chips";
import { Button } from "../ui/Button";
import { isKey } from "../ui/keys";
import { viewportOf } from "./viewport";

type Props = {
  conversation: Conversation;
  entry: Entry;
  text: Signal<string | null>;
  onCancel: () => void;
};

export function MessageEditor({ conversation, entry, text, onCancel }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState("");
  const [skills, setSkills] = useState(entry.skills);
  const typed = text.value ?? "";
  useLayoutEffect(() => {
    // The Edit button has just gone. When scrolling draws this again, focus is somewhere else.
    if (document.activeElement === document.body) field.current?.focus({ preventScroll: true });
  }, []);

  const submit = async () => {
    if (busy || !typed.trim()) return;
    setBusy(true);
    try {
      await rerun(conversation, entry.number, typed.trim(), skills);
      text.value = null;
      focusComposer();
      viewportOf(conversation).jumpToEnd();
    } catch (error) {
      setRefusal(explain(error));
      setBusy(false);
    }
  };
  const keepSkills = (left: string[]) => {
    setSkills(left);
    field.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (isKey(event, "Escape")) onCancel();
    else if (event.target === field.current && isKey(event, "Enter") && !event.shiftKey) submit();
    else return;
    event.preventDefault();
  };
  return (
    <fieldset class="message-editor" aria-label="Edit and rerun" onKeyDown={onKeyDown}>
      <Chips names={skills} onChange={keepSkills} />
      <textarea
        ref={field}
        aria-label="Edited text"
        dir="auto"
        value={typed}
        readOnly={busy}
        onInput={(event) => {
          text.value = event.currentTarget.value;
        }}
      />
      <footer>
        {refusal ? (
          <p class="field-error" role="alert">
            {refusal}
          </p>
        ) : (
          <p class="field-hint">The old answer stays readable. Changes to files are kept.</p>
        )}
        <Button small variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
        <Button small variant="primary" busy={busy} disabled={!typed.trim()} onClick={submit}>
          Rerun
        </Button>
      </footer>
    </fieldset>
  );
}
