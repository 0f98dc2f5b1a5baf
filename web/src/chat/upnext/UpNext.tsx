/** The messages that wait for the present turn to end, or for its next step. */

import { Pause } from "lucide-preact";
import type { Conversation } from "../../conversation/conversation";
import { Spinner } from "../../ui/Spinner";
import { rowsOf } from "./actions";
import { PREVIEW_CHARACTERS, Row } from "./Row";
import "./upnext.css";

export default function UpNext({ conversation }: { conversation: Conversation }) {
  const rows = rowsOf(conversation);
  const sending = conversation.outbox.messages.value.filter(({ shows }) => shows === "row");
  const held = conversation.head.value?.held;
  // Rows that steer the run stay ahead of those that wait.
  const top = rows.filter(({ status }) => status !== "waiting").length;
  return (
    <section class="up-next" aria-label="Up next">
      <header>
        <h2>Up next</h2>
        <span>{rows.length + sending.length}</span>
        <p role="status">
          {held && <Pause />}
          {held?.message}
        </p>
      </header>
      <ol tabIndex={0}>
        {rows.map((row, index) => (
          <Row
            key={row.id}
            conversation={conversation}
            row={row}
            place={{ index, top, bottom: rows.length - 1 }}
          />
        ))}
        {sending.map(({ key, text }) => (
          <li key={key}>
            <span class="up-next-lead">
              <Spinner />
            </span>
            <span class="up-next-text truncate">{text.slice(0, PREVIEW_CHARACTERS)}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
