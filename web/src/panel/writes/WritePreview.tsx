/** A write's content as the model generates it, and whether the file exists yet. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Entry } from "../../api/types";
import type { Conversation } from "../../conversation/conversation";
import { targetOf } from "../../timeline/tools";
import { Button } from "../../ui/Button";
import { Badge, type Tone } from "../../ui/Notice";
import { Spinner } from "../../ui/Spinner";
import { showFile } from "../files/OpenFile";
import type { Call } from "../tools";
import { GrowingArgument } from "./partial";
import "./writes.css";

/** Text is laid out in blocks of about this length, so that adding more costs the same. */
const BLOCK = 4000;
const NEAR_END = 40;
const STATES: Partial<Record<Entry["status"], [string, Tone?]>> = {
  streaming: ["Writing", "accent"],
  pending: ["Not written yet"],
  waiting: ["Not written yet"],
  running: ["Saving", "accent"],
  done: ["Written", "success"],
  unknown: ["Outcome unknown", "warning"],
};

type Props = { conversation: Conversation; find: () => Call | undefined };

export default function WritePreview({ conversation, find }: Props) {
  const found = find();
  if (!found) return null;
  const { call, status } = found;
  const path = targetOf(call).replace(/^(\/workspace\/|\.\/)/, "");
  const [label, tone] = STATES[status] ?? ["Not written", "error"];
  return (
    <>
      <div class="panel-bar">
        <code class="write-path truncate">{path}</code>
        <span role="status">
          <Badge tone={tone}>
            {tone === "accent" && <Spinner />}
            {label}
          </Badge>
        </span>
        {status === "done" && !path.startsWith("/") && (
          <Button small variant="ghost" onClick={() => showFile(conversation, path)}>
            Open file
          </Button>
        )}
      </div>
      <Content json={call.text} growing={status === "streaming"} />
    </>
  );
}

function Content({ json, growing }: { json: string; growing: boolean }) {
  const [content] = useState(() => new GrowingArgument("content"));
  const sheet = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = sheet.current;
    const text = content.more(json);
    if (!box || !text) return;
    const atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;
    append(box, text);
    if (growing && atEnd) box.scrollTop = box.scrollHeight;
  });
  return <section ref={sheet} class="write-content" tabIndex={0} aria-label="Content" />;
}

function append(box: HTMLElement, text: string): void {
  const newBlock = () => box.appendChild(document.createElement("div")).appendChild(new Text());
  let last = (box.lastChild?.lastChild as Text | null | undefined) ?? newBlock();
  for (const line of text.split(/(?<=\n)/)) {
    last.appendData(line);
    if (last.length > BLOCK && line.endsWith("\n")) last = newBlock();
  }
}
