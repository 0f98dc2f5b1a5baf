/** Loads older entries as the top comes near, without moving what is being read. */

import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Page } from "../api/client";
import type { Entry } from "../api/types";
import type { Entries } from "../conversation/entries";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Spinner";

const LOOK_AHEAD = "800px";

type Props = { entries: Entries; id: string | null; scroller: RefObject<HTMLElement | null> };

export function Earlier({ entries, id, scroller }: Props) {
  const marker = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  const { first, hasEarlier } = entries;

  async function load() {
    setFailed(false);
    try {
      const page = await api.get<Page<Entry>>(`conversations/${id}/entries/?before=${first}`);
      if (entries.first === first)
        holdingPlace(scroller.current, () => entries.prepend(page.results, !!page.next));
    } catch {
      setFailed(true);
    }
  }

  useEffect(() => {
    if (!hasEarlier.value || !marker.current) return;
    const observer = new IntersectionObserver(
      (sightings) => {
        if (!sightings.at(-1)?.isIntersecting) return;
        observer.disconnect();
        void load();
      },
      { root: scroller.current, rootMargin: LOOK_AHEAD },
    );
    observer.observe(marker.current);
    return () => observer.disconnect();
  }, [first, hasEarlier.value]);

  if (!hasEarlier.value) return null;
  return (
    <div ref={marker} class="earlier">
      {failed ? (
        <Button small onClick={load}>
          Earlier messages did not load. Retry
        </Button>
      ) : (
        <Spinner />
      )}
    </div>
  );
}

/** Browsers anchor the scroll position themselves, but not at the very top, and not all of them. */
function holdingPlace(box: HTMLElement | null, change: () => void): void {
  const anchor = box?.querySelector(".entry:not(:empty)");
  const onScreen = () => anchor?.getBoundingClientRect().top ?? 0;
  const before = onScreen();
  change();
  // Preact has queued its redraw by now, so this runs after it and before the next paint.
  queueMicrotask(() => box?.scrollBy(0, onScreen() - before));
}
