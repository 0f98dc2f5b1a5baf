/** The two ends of what is drawn. Each brings more entries as it comes near the screen. */

import { useEffect, useRef } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { PAGE, pageBefore } from "./pages";
import { type Viewport, viewportOf } from "./viewport";

const LOOK_AHEAD = "800px";

type Props = { conversation: Conversation };

export function Earlier({ conversation }: Props) {
  const viewport = viewportOf(conversation);
  const first = viewport.first;
  if (first <= 1) return null;
  async function extend() {
    const { entries } = conversation;
    if (entries.get(first - 1)) return viewport.drawEarlier();
    const page = await pageBefore(conversation, first);
    if (viewport.first !== first) return; // The reader has gone elsewhere meanwhile.
    entries.fill(page);
    viewport.draw({ ...viewport.drawn.value, from: first - PAGE });
  }
  return <Edge viewport={viewport} entry={first} side="Earlier" extend={extend} />;
}

export function Later({ conversation }: Props) {
  const viewport = viewportOf(conversation);
  const { to } = viewport.drawn.value;
  async function extend() {
    const { entries } = conversation;
    if (!entries.get(to + 1)) entries.fill(await pageBefore(conversation, to + 1 + PAGE));
    if (viewport.drawn.value.to === to) viewport.drawLater();
  }
  return <Edge viewport={viewport} entry={to} side="Later" extend={extend} />;
}

type EdgeProps = { viewport: Viewport; entry: number; side: string; extend: () => Promise<void> };

function Edge({ viewport, entry, side, extend }: EdgeProps) {
  const { error, run } = useAttempt();
  const marker = useApproach(viewport, entry, () => run(extend));
  return (
    <div ref={marker} class="edge">
      {error ? (
        <Button small onClick={() => run(extend)}>
          {side} messages did not load. Retry
        </Button>
      ) : (
        <Spinner />
      )}
    </div>
  );
}

/** Calls `onNear` once for each entry at which the edge stands. */
function useApproach(viewport: Viewport, entry: number, onNear: () => void) {
  const marker = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!marker.current) return;
    const observer = new IntersectionObserver(
      (sightings) => {
        if (!sightings.at(-1)?.isIntersecting) return;
        observer.disconnect();
        onNear();
      },
      { root: viewport.box, rootMargin: LOOK_AHEAD },
    );
    observer.observe(marker.current);
    return () => observer.disconnect();
  }, [entry]);
  return marker;
}
