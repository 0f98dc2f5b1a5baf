/** The end of a list, which loads the next page as it scrolls near. */

import { useEffect, useRef } from "preact/hooks";
import { Button } from "../ui/Button";

type Props = { load: () => void; busy: boolean; error: string };

export function MoreOnScroll({ load, busy, error }: Props) {
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (busy || error || !end.current) return;
    const watcher = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && load(),
      { root: end.current.closest(".sidebar-scroller"), rootMargin: "200px" },
    );
    watcher.observe(end.current);
    return () => watcher.disconnect();
  });
  return (
    <div ref={end} class="sidebar-note">
      {error && <span role="alert">{error}</span>}
      <Button small busy={busy} onClick={load}>
        {error ? "Try again" : "Show more"}
      </Button>
    </div>
  );
}
