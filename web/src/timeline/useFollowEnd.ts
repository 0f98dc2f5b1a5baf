/** Keeps the end of the timeline in view as it grows, unless the person has scrolled away. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";

const NEAR_END_PX = 24;

export function useFollowEnd(conversation: Conversation) {
  const scroller = useRef<HTMLDivElement>(null);
  const [away, setAway] = useState(conversation.scrollTop !== null);

  function remember(top: number | null) {
    conversation.scrollTop = top;
    setAway(top !== null);
  }

  function jumpToEnd() {
    remember(null);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  useLayoutEffect(() => {
    const box = scroller.current as HTMLElement;
    box.scrollTop = conversation.scrollTop ?? box.scrollHeight;
    let lastTop = box.scrollTop;
    let opening = false;

    const atEnd = () => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
    const onScroll = () => {
      // Growth also takes the end out of view, so only moving up counts as leaving it.
      if (atEnd()) remember(null);
      else if (box.scrollTop < lastTop || conversation.scrollTop !== null) remember(box.scrollTop);
      lastTop = box.scrollTop;
    };
    const onResize = () => {
      onScroll(); // The scroll event for a move in this same frame may not have fired yet.
      // A row that the person has just opened stays under their pointer.
      if (opening && !atEnd()) remember(box.scrollTop);
      else if (conversation.scrollTop === null) box.scrollTop = box.scrollHeight;
      opening = false;
      lastTop = box.scrollTop;
    };
    const onClick = (event: Event) => {
      opening = !!(event.target as Element).closest('.fold-head[aria-expanded="false"]');
    };

    const observer = new ResizeObserver(onResize);
    for (const element of [box, ...box.children]) observer.observe(element);
    box.addEventListener("scroll", onScroll, { passive: true });
    box.addEventListener("click", onClick, true);

    let shown = conversation.outbox.messages.peek().length;
    const unsubscribe = conversation.outbox.messages.subscribe((messages) => {
      if (messages.length > shown && !messages.at(-1)?.waits) jumpToEnd();
      shown = messages.length;
    });
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
      unsubscribe();
    };
  }, [conversation]);

  return { scroller, away, jumpToEnd };
}
