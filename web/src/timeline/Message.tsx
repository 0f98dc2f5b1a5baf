/** A person's message, with who sent it, how it reached the agent, and a way to edit it. */

import { useComputed } from "@preact/signals";
import { Ban, CornerDownRight, Pencil } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { me } from "../session";
import Chips from "../skills/Chips";
import { IconButton } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Bubble } from "./Bubble";
import { MessageEditor } from "./MessageEditor";
import type { EntryProps } from "./Timeline";
import "./message.css";

export const Files = lazy(() => import("../attachments/Sent"));
const SentBy = lazy(() => import("../automations/SentBy"));

export function Message({ entry, conversation }: EntryProps) {
  const { number, author, text } = entry;
  const editable = useComputed(
    () => conversation.head.value?.editable === number && author?.id === me.value?.id,
  ).value;
  const edited = conversation.kept<string | null>(`edit/${number}`, null);
  const row = useRef<HTMLDivElement>(null);

  const edit = () => {
    edited.value = text;
  };
  const cancel = () => {
    edited.value = null;
    queueMicrotask(() => row.current?.querySelector("button")?.focus()); // After the redraw.
  };
  return (
    <>
      {!entry.automation && <Author author={author} conversation={conversation} />}
      {entry.files.length > 0 && <Files conversation={conversation} files={entry.files} />}
      {edited.value === null && <Chips names={entry.skills} />}
      {edited.value === null ? (
        <div ref={row} class="message-row">
          {editable && <IconButton small icon={Pencil} label="Edit and rerun" onClick={edit} />}
          {text && <Bubble text={text} unfolded={conversation.kept(`whole/${number}`, false)} />}
        </div>
      ) : (
        <MessageEditor conversation={conversation} entry={entry} text={edited} onCancel={cancel} />
      )}
      {entry.automation && <SentBy entry={entry} />}
      <Delivery entry={entry} />
    </>
  );
}

type AuthorProps = { author: Entry["author"]; conversation: Conversation };

export function Author({ author, conversation }: AuthorProps) {
  const open = useComputed(() => conversation.head.value?.open).value;
  if (!author || (!open && author.id === me.value?.id)) return null;
  return <p class="author">{author.name}</p>;
}

function Delivery({ entry: { status, steered } }: { entry: Entry }) {
  const cancelled = status === "cancelled";
  if (!cancelled && !steered) return null;
  return (
    <p class="delivery" data-cancelled={cancelled}>
      {cancelled ? <Ban /> : <CornerDownRight />}
      {cancelled ? "Cancelled: the agent never saw this" : "Steered"}
    </p>
  );
}
