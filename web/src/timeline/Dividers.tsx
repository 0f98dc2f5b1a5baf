/** The lines across the timeline where the agent's memory was summarised or cleared. */

import { CircleAlert, Eraser, FoldVertical } from "lucide-preact";
import { Markdown } from "../markdown/Markdown";
import { Spinner } from "../ui/Spinner";
import { FoldHead } from "./Fold";
import type { EntryProps } from "./Timeline";
import "./dividers.css";

export function Summary({ entry: { number, status, text }, conversation }: EntryProps) {
  if (status !== "done") {
    const working = status === "streaming";
    const ending = status === "failed" ? "Summary failed" : "Summary stopped";
    return (
      <p class="divider" role="status">
        {working ? <Spinner /> : <CircleAlert />}
        {working ? "Summarising conversation" : ending}
      </p>
    );
  }
  const open = conversation.kept(`fold/${number}`, false);
  return (
    <>
      <div class="divider">
        <FoldHead open={open}>
          <FoldVertical />
          Context summarised
        </FoldHead>
      </div>
      {open.value && (
        <div class="summary">
          <p class="muted">The agent goes on from this summary, and can reread what is above.</p>
          <Markdown text={text} growing={false} />
        </div>
      )}
    </>
  );
}

export function Clear() {
  return (
    <p class="divider">
      <Eraser />
      New conversation from here
    </p>
  );
}
