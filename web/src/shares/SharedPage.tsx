/** What a share link opens: its snapshot, loaded a page at a time as it is read. */

import { useEffect, useMemo, useRef } from "preact/hooks";
import { ApiError, api } from "../api/client";
import type { Schemas } from "../api/types";
import { inFull } from "../time";
import { Logo } from "../ui/Logo";
import { Badge } from "../ui/Notice";
import { More, usePages } from "../ui/usePages";
import { useWindowEvent } from "../ui/useWindowEvent";
import { SharedEntry } from "./SharedEntry";
import "./shared.css";

type Snapshot = Schemas["Snapshot"];

const PATH = `shares/${location.pathname.split("/")[2]}/snapshot/`;
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "long" });

/** A tab that was left open must not go on showing a link that has ended. */
function recheck(): void {
  api.get(PATH).catch((error) => {
    if (error instanceof ApiError && error.status === 404) location.reload();
  });
}

export default function SharedPage() {
  const list = usePages<Snapshot>(PATH);
  const { pages, loading, error, more } = list;
  const end = useRef<HTMLDivElement>(null);
  const first = pages[0];
  useWindowEvent("focus", recheck);
  useEffect(() => {
    if (error) recheck();
  }, [error]);
  useEffect(() => {
    if (first) document.title = `${first.title || "Untitled"} · CubePlex`;
  }, [first]);
  useEffect(() => {
    if (loading || error || !more) return;
    const watcher = new IntersectionObserver(([seen]) => seen?.isIntersecting && more(), {
      rootMargin: "100%",
    });
    watcher.observe(end.current as HTMLElement);
    return () => watcher.disconnect();
  }, [pages.length, loading, error]);

  return (
    <div class="shared">
      <header>
        <Logo size={20} />
        CubePlex
        <Badge>Read-only snapshot</Badge>
      </header>
      <main class="timeline">
        {first && (
          <hgroup>
            <h1 dir="auto">{first.title || "Untitled"}</h1>
            <p class="muted">
              As it was on{" "}
              <time title={inFull(first.created_at)}>{day.format(new Date(first.created_at))}</time>
            </p>
          </hgroup>
        )}
        <section aria-label="Conversation">
          {pages.map((page, index) => (
            <Entries key={index} entries={page.results} />
          ))}
        </section>
        <div ref={end} class="shared-end">
          <More list={list} label="Show more" />
          {!more && <p class="divider">End of the snapshot</p>}
        </div>
      </main>
    </div>
  );
}

function Entries({ entries }: { entries: Snapshot["results"] }) {
  const rows = useMemo(
    () => entries.map((entry, index) => <SharedEntry key={index} entry={entry} />),
    [entries],
  );
  return <div class="shared-page">{rows}</div>;
}
