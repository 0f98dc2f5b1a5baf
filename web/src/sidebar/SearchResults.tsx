/** What a search finds: the loaded titles at once, then the server's matches in all text. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Page } from "../api/client";
import type { Row, Schemas } from "../api/types";
import { Button } from "../ui/Button";
import { isKey } from "../ui/keys";
import { Loading } from "../ui/Spinner";
import { usePages } from "../ui/usePages";
import { useWindowEvent } from "../ui/useWindowEvent";
import { MoreOnScroll } from "./MoreOnScroll";
import { comingsAndGoings, groups } from "./rows";
import { activeResult } from "./SearchBox";
import "./search.css";

type Hit = Schemas["ListedRow"];
type Props = { workspace: string; words: string };

const PAUSE_MS = 120;
/** Characters shown before the match, so that it falls within the two lines. */
const LEAD = 24;
/** Bold, code, headings and a table's rule, which are noise in two lines of plain text. */
const MARKUP = /\*\*|`+|#{2,6} |\|(?: ?:?-+:? ?\|)+/g;

const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function titledWith(words: string): Row[] {
  const wanted = folded(words).split(/\s+/);
  const rows = groups.value.flatMap((group) => group.rows);
  return rows.filter((row) => wanted.every((word) => folded(row.title).includes(word)));
}

function useHits({ workspace, words }: Props, archived: boolean) {
  const wanted = `conversations/?${new URLSearchParams({ workspace, q: words })}${archived ? "&archived=true" : ""}`;
  const [path, setPath] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setPath(wanted), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const list = usePages<Page<Hit>>(path, comingsAndGoings.value);
  const pending = path !== wanted || list.path !== path || (list.loading && !list.pages.length);
  // The last answer stays until the next has come, so that the list does not blink at each key.
  const found = useRef<Hit[]>([]);
  if (!pending) found.current = list.pages.flatMap((page) => page.results);
  const titled = archived ? [] : titledWith(words);
  // Titles keep their places, and gain a snippet if the server has one.
  const hits = new Map<string, Hit>([...titled, ...found.current].map((hit) => [hit.id, hit]));
  return { hits: [...hits.values()], current: pending ? titled.length : hits.size, pending, list };
}

export default function SearchResults(props: Props) {
  const [archived, setArchived] = useState(false);
  const { hits, current, pending, list } = useHits(props, archived);
  const [picked, setPicked] = useState({ words: "", id: "" });
  const at = Math.max(
    0,
    hits.findIndex((hit) => picked.words === props.words && hit.id === picked.id),
  );
  const active = hits[at] && `found-${hits[at].id}`;
  useLayoutEffect(() => {
    activeResult.value = active;
    document.getElementById(active ?? "")?.scrollIntoView({ block: "nearest" });
    return () => {
      activeResult.value = undefined;
    };
  }, [active]);

  useWindowEvent("keydown", (event) => {
    if ((event.target as Element).id !== "search" || !active) return;
    const step = Number(isKey(event, "ArrowDown")) - Number(isKey(event, "ArrowUp"));
    if (step) setPicked({ words: props.words, id: hits[at + step]?.id ?? hits[at]?.id ?? "" });
    else if (!isKey(event, "Enter")) return;
    else if (at < current) document.getElementById(active)?.click();
    event.preventDefault();
  });

  const settled = !pending && !list.error;
  return (
    <div class="sidebar-scroller search-results">
      {archived && <p class="sidebar-note">In the archive</p>}
      {active && (
        <div id="search-results" role="listbox" aria-label="Search results" aria-busy={pending}>
          {hits.map((hit, index) => (
            <Result key={hit.id} hit={hit} active={index === at} />
          ))}
        </div>
      )}
      {pending && <Loading label="Searching…" />}
      <p class={settled && !active ? "sidebar-note" : "visually-hidden"} role="status">
        {settled && (active ? `${hits.length} found` : `Nothing matches “${props.words}”.`)}
      </p>
      {!pending && list.more && (
        <MoreOnScroll load={list.more} busy={list.loading} error={list.error} />
      )}
      <Button small variant="ghost" class="search-scope" onClick={() => setArchived(!archived)}>
        {archived ? "Leave the archive" : "Search the archive"}
      </Button>
    </div>
  );
}

function Result({ hit: { id, title, match }, active }: { hit: Hit; active: boolean }) {
  const place = match && new URLSearchParams({ entry: `${match.entry}`, find: match.text });
  const before = [...(match?.before.replace(MARKUP, "") ?? "")];
  return (
    <a
      id={`found-${id}`}
      class="search-result"
      href={place ? `/c/${id}?${place}` : `/c/${id}`}
      role="option"
      aria-selected={active}
    >
      <span class="truncate">{title || "Untitled"}</span>
      {match && (
        <small>
          {before.length > LEAD
            ? `…${before.slice(-LEAD).join("").replace(/^\S* /, "")}`
            : before.join("")}
          <mark>{match.text}</mark>
          {match.after.replace(MARKUP, "")}
        </small>
      )}
    </a>
  );
}
