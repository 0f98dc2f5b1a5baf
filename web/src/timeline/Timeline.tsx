/** The scrolling list of a conversation's entries. */

import { useComputed, useSignalEffect } from "@preact/signals";
import { ArrowDown } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { keepLiveView } from "../panel/reloading";
import { offerNewApps } from "../preview/offering";
import { query } from "../router";
import { me } from "../session";
import Chips from "../skills/Chips";
import { Button } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Loading } from "../ui/Spinner";
import { Activity } from "./Activity";
import { Bubble } from "./Bubble";
import { Earlier, Later } from "./Edges";
import { jumpTo } from "./jumping";
import { List } from "./List";
import { Author, Files } from "./Message";
import { viewportOf } from "./viewport";
import "./timeline.css";

const AgentRow = lazy(() => import("../subagents/AgentRow"));

export type EntryProps = { entry: Entry; conversation: Conversation };

export default function Timeline({ conversation }: { conversation: Conversation }) {
  const viewport = viewportOf(conversation);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => viewport.attach(scroller.current as HTMLElement), [viewport]);
  useLayoutEffect(() => onSending(conversation, () => viewport.jumpToEnd()), [viewport]);
  useLayoutEffect(() => keepLiveView(conversation), [conversation]);
  useLayoutEffect(() => offerNewApps(conversation), [conversation]);
  useSignalEffect(() => {
    // After a long absence the server sends only its newest page, and the reader's place is gone.
    const { to } = viewport.drawn.value;
    if (to < Infinity && !conversation.entries.get(to)) viewport.jumpToEnd();
  });
  const loaded = useComputed(() => !!conversation.head.value).value;
  const asked = query.value;
  useEffect(() => void (loaded && jumpTo(conversation, asked)), [loaded, asked]);
  return (
    <>
      <div ref={scroller} class="scroller" tabIndex={-1}>
        <section class="timeline" aria-label="Conversation">
          <Earlier conversation={conversation} />
          <List conversation={conversation} />
          {viewport.drawn.value.to < Infinity ? (
            <Later conversation={conversation} />
          ) : (
            <Tail conversation={conversation} />
          )}
        </section>
      </div>
      {viewport.away.value && (
        <Button small class="jump" icon={ArrowDown} onClick={() => viewport.jumpToEnd()}>
          Jump to latest
        </Button>
      )}
    </>
  );
}

/** Calls `action` whenever this tab starts a turn, until the result is called. */
function onSending({ outbox }: Conversation, action: () => void): () => void {
  let shown = outbox.messages.peek().length;
  return outbox.messages.subscribe((messages) => {
    if (messages.length > shown && messages.at(-1)?.shows === "bubble") action();
    shown = messages.length;
  });
}

/** What follows the stored entries: a message on its way, and what the agent is doing. */
function Tail({ conversation }: { conversation: Conversation }) {
  const sending = conversation.outbox.messages.value.find((each) => each.shows === "bubble");
  if (!conversation.head.value && !sending) return <Loading />;
  return (
    <>
      {sending && (
        <div class="entry" data-kind="message">
          <Author author={me.value} conversation={conversation} />
          {!!sending.files?.length && <Files conversation={conversation} files={sending.files} />}
          <Chips names={sending.skills} />
          {sending.text && <Bubble text={sending.text} />}
        </div>
      )}
      {!!conversation.head.value?.subagents.total && <AgentRow conversation={conversation} />}
      {(sending || conversation.run.value) && <Activity conversation={conversation} />}
    </>
  );
}
