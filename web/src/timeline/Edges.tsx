/** The two ends of what is drawn. Each brings more entries as it comes near the screen. */

import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Page } from "../api/client";
import type { Entry } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";
import { type Viewport, viewportOf } from "./viewport";

const LOOK_AHEAD = "800px";

export function Earlier({ conversation }: { conversation: Conversation }) {
  const { entries, id } = conversation;
  const viewport = viewportOf(conversation);
  const [failed, setFailed] = useState(false);
  const first = entries.first ?? Infinity;
  const { from } = viewport.drawn.value;

  async function load() {
    setFailed(false);
    try {
      const page = await api.get<Page<Entry>>(`conversations/${id.value}/entries/?before=${first}`);
      if (entries.first !== first) return;
      entries.prepend(page.results, !!page.next);
      // The reader may have gone elsewhere while it loaded.
      const drawn = viewport.drawn.value;
      if (drawn.from <= first) viewport.draw({ ...drawn, from: 0 });
    } catch {
      setFailed(true);
    }
  }

  const isLoaded = from > first;
  const marker = useApproach(viewport, Math.max(from, first), () =>
    isLoaded ? viewport.drawEarlier() : load(),
  );
  if (!isLoaded && !entries.hasEarlier.value) return null;
  return (
    <div ref={marker} class="edge">
      {failed && !isLoaded ? (
        <Button small onClick={load}>
          Earlier messages did not load. Retry
        </Button>
      ) : (
        <Spinner />
      )}
    </div>
  );
}

export function Later({ viewport }: { viewport: Viewport }) {
  const marker = useApproach(viewport, viewport.drawn.value.to, () => viewport.drawLater());
  return (
    <div ref={marker} class="edge">
      <Spinner />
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
