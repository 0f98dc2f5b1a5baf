/** Takes files from the file picker, from a drop on the chat, and from a paste in the composer. */

import { Paperclip } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { IconButton } from "../ui/Button";
import { useWindowEvent } from "../ui/useWindowEvent";
import { attach, INPUT, pickFiles } from "./draft";

function bringsFiles({ dataTransfer, target }: DragEvent): boolean {
  return !!dataTransfer?.types.includes("Files") && !!(target as Element).closest?.(".chat");
}

export function AttachButton({ conversation }: { conversation: Conversation }) {
  const [dragging, setDragging] = useState(false);
  useWindowEvent("dragover", (event) => {
    setDragging(bringsFiles(event));
    if (bringsFiles(event)) event.preventDefault();
  });
  useWindowEvent("dragleave", (event) => event.relatedTarget || setDragging(false));
  useWindowEvent("drop", (event) => {
    setDragging(false);
    if (!bringsFiles(event)) return;
    event.preventDefault();
    attach(conversation, event.dataTransfer?.files);
  });
  useWindowEvent("paste", (event) => {
    const data = event.clipboardData;
    // Spreadsheets and word processors copy a picture of the selection beside its text.
    const isText = data?.types.includes("text/html") && data.getData("text/plain");
    if ((event.target as Element).id !== "composer" || !data?.files.length || isText) return;
    event.preventDefault();
    attach(conversation, data.files);
  });
  return (
    <>
      <IconButton small icon={Paperclip} label="Attach files" onClick={pickFiles} />
      <input
        id={INPUT}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget: input }) => {
          attach(conversation, input.files);
          input.value = "";
        }}
      />
      {dragging && <p class="composer-drop">Drop files to attach them</p>}
    </>
  );
}
