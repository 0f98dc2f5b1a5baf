/** A conversation's page. Until its first message, it is a greeting around the composer. */

import { useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { ProjectNotice } from "../projects/ProjectChoice";
import { TopBar } from "../sidebar/TopBar";
import { Empty } from "../ui/Empty";
import { lazy } from "../ui/lazy";
import { Banners } from "./Banners";
import { Composer } from "./Composer";
import { Greeting, Suggestions } from "./Greeting";
import { Header } from "./Header";
import { UpNext } from "./UpNext";
import "./chat.css";

// The Markdown renderer outweighs the rest of the app, and the composer need not wait for it.
const Timeline = lazy(() => import("../timeline/Timeline"));

export function Chat({ conversation }: { conversation: Conversation }) {
  const { id, outbox, gone } = conversation;
  const blank = useComputed(() => !id.value && !outbox.messages.value.length).value;
  useEffect(Timeline.preload, []);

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
          <ProjectNotice conversation={conversation} />
          <Banners conversation={conversation} />
          <UpNext conversation={conversation} />
          <Composer conversation={conversation} />
        </div>
        {blank && <Suggestions conversation={conversation} />}
      </div>
    </>
  );
}
