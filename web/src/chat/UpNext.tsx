/** The messages that wait for the present turn to end. */

import { CornerDownRight } from "lucide-preact";
import type { Conversation } from "../conversation/conversation";
import { me } from "../session";

export function UpNext({ conversation: { head, outbox, run } }: { conversation: Conversation }) {
  const waiting = [
    ...(head.value?.queue ?? []).map(({ id, text, author }) => ({
      key: id,
      text,
      by: author.id === me.value?.id ? "" : author.name,
    })),
    ...outbox.messages.value
      .filter((each) => each.waits)
      .map(({ key, text }) => ({ key, text, by: "" })),
  ];
  if (!waiting.length) return null;
  return (
    <section class="up-next" aria-label="Up next">
      <h2>
        Up next
        {head.value && !run.value && <span> · paused until you send a message</span>}
      </h2>
      <ol tabIndex={0}>
        {waiting.map(({ key, text, by }) => (
          <li key={key}>
            <CornerDownRight />
            <span class="truncate">{text.slice(0, 300)}</span>
            {by && <span class="muted">{by}</span>}
          </li>
        ))}
      </ol>
    </section>
  );
}
