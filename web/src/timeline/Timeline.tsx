/** The scrolling list of a conversation's entries. */

import type { Signal } from "@preact/signals";
import { ArrowDown } from "lucide-preact";
import type { Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { Loading } from "../ui/Spinner";
import { Activity } from "./Activity";
import { Earlier } from "./Earlier";
import { Footer } from "./Footer";
import { Bubble, Message } from "./Message";
import { Reply } from "./Reply";
import { Tool } from "./Tool";
import { useFollowEnd } from "./useFollowEnd";
import "./timeline.css";

export type EntryProps = { entry: Entry; conversation: Conversation };

const VIEWS = { message: Message, reply: Reply, tool: Tool, outcome: Footer };

export default function Timeline({ conversation }: { conversation: Conversation }) {
  const { scroller, away, jumpToEnd } = useFollowEnd(conversation);
  return (
    <>
      <div ref={scroller} class="scroller" tabIndex={-1}>
        <section class="timeline" aria-label="Conversation">
          <Earlier entries={conversation.entries} id={conversation.id.value} scroller={scroller} />
          <List conversation={conversation} />
          <Tail conversation={conversation} />
        </section>
      </div>
      {away && (
        <Button small class="jump" icon={ArrowDown} onClick={jumpToEnd}>
          Jump to latest
        </Button>
      )}
    </>
  );
}

function List({ conversation }: { conversation: Conversation }) {
  return conversation.entries.list.value.map((entry) => (
    <Item key={entry.peek().number} source={entry} conversation={conversation} />
  ));
}

/** Reads its entry's signal, so that a change to one entry redraws no other. */
function Item({ source, conversation }: { source: Signal<Entry>; conversation: Conversation }) {
  const entry = source.value;
  if (entry.superseded) return null;
  const View = VIEWS[entry.kind];
  return (
    <div class="entry" data-kind={entry.kind}>
      <View entry={entry} conversation={conversation} />
    </div>
  );
}

/** What follows the stored entries: a message on its way, and what the agent is doing. */
function Tail({ conversation }: { conversation: Conversation }) {
  const sending = conversation.outbox.messages.value.find((each) => !each.waits);
  if (!conversation.head.value && !sending) return <Loading />;
  return (
    <>
      {sending && (
        <div class="entry" data-kind="message">
          <Bubble text={sending.text} />
        </div>
      )}
      {(sending || conversation.run.value) && <Activity conversation={conversation} />}
    </>
  );
}
