/** A conversation's page. Until its first message, it is a greeting around the composer. */

import { useComputed } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { keepDraft } from "../conversation/drafts";
import { ProjectNotice } from "../projects/ProjectChoice";
import { TopBar } from "../sidebar/TopBar";
import { Empty } from "../ui/Empty";
import { lazy } from "../ui/lazy";
import { Banners } from "./Banners";
import { Composer } from "./Composer";
import { Greeting, Suggestions } from "./Greeting";
import { Header } from "./Header";
import "./chat.css";

// The Markdown renderer outweighs the rest of the app, and the composer need not wait for it.
const Timeline = lazy(() => import("../timeline/Timeline"));
const ArchivedBanner = lazy(() => import("../tidying/ArchivedBanner"));
const RestingBanner = lazy(() => import("../board/RestingBanner"));
const UpNext = lazy(() => import("./upnext/UpNext"));

export function Chat({ conversation }: { conversation: Conversation }) {
  const { id, head, outbox, gone } = conversation;
  const blank = useComputed(() => !id.value && !outbox.messages.value.length).value;
  const waiting = useComputed(
    () => !!head.value?.queue.length || outbox.messages.value.some((each) => each.shows === "row"),
  ).value;
  const archived = useComputed(() => head.value?.archived && id.value).value;
  const status = useComputed(() => head.value?.status).value;
  useLayoutEffect(() => keepDraft(conversation), [conversation]);
  useEffect(Timeline.preload, []);
  useEffect(() => {
    if (!blank) UpNext.preload();
  }, [blank]);

  if (gone.value) {
    return (
      <>
        <TopBar title="" />
        <Empty
          title="Conversation not found"
          action={
            <a class="button secondary" href="/">
              New chat
            </a>
          }
        >
          It does not exist, or you may not see it.
        </Empty>
      </>
    );
  }
  return (
    <>
      <Header conversation={conversation} />
      <div class="chat" data-blank={blank}>
        <div class="chat-body">
          {blank ? <Greeting /> : <Timeline conversation={conversation} />}
        </div>
        <div class="dock">
          {archived ? (
            <ArchivedBanner id={archived} />
          ) : status === "completed" ? (
            <RestingBanner conversation={conversation} />
          ) : (
            <>
              <ProjectNotice conversation={conversation} />
              {status === "backlog" && <RestingBanner conversation={conversation} />}
              <Banners conversation={conversation} />
              {waiting && <UpNext conversation={conversation} />}
              <Composer conversation={conversation} />
            </>
          )}
        </div>
        {blank && <Suggestions conversation={conversation} />}
      </div>
    </>
  );
}
