/** The replies that this person has bookmarked in a workspace, the newest first. */

import { BookmarkX } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { Page as ListPage } from "../api/client";
import type { Schemas } from "../api/types";
import { parse, type Token } from "../markdown/parser";
import { comingsAndGoings } from "../sidebar/rows";
import { ago } from "../time";
import { IconButton } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { More, usePages } from "../ui/usePages";
import { bookmarksAdded, isCleared, setMark } from "./marks";
import "./bookmarks.css";

type Row = Schemas["BookmarkRow"];

export default function BookmarksPage({ workspace }: { workspace: string }) {
  const list = usePages<ListPage<Row>>(
    `bookmarks/?workspace=${workspace}`,
    comingsAndGoings.value + bookmarksAdded.value,
  );
  const rows = list.pages
    .flatMap((page) => page.results)
    .filter((row) => !isCleared("bookmark", row.conversation, row.turn));
  return (
    <Page title="Bookmarks" description="Replies that you have kept. Only you see this list.">
      {rows.length > 0 && (
        <ul class="bookmarks">
          {rows.map((row) => (
            <Item key={`${row.conversation}/${row.turn}`} row={row} />
          ))}
        </ul>
      )}
      {!rows.length && !list.more && (
        <Empty title="No bookmarks yet">Press the bookmark under a reply to keep it here.</Empty>
      )}
      <More list={list} label="Show more" />
    </Page>
  );
}

function wordsOf(tokens: Token[]): string {
  const words = ({ children, content, block, type }: Token) =>
    (children ? wordsOf(children) : content) + (block || type.endsWith("break") ? " " : "");
  return tokens.map(words).join("");
}

function Item({ row: { conversation, title, turn, entry, excerpt, created_at } }: { row: Row }) {
  const text = useMemo(() => wordsOf(parse(excerpt)), [excerpt]);
  const remove = (event: MouseEvent) => {
    const item = (event.currentTarget as Element).closest("li");
    (item?.nextElementSibling ?? item?.previousElementSibling)?.querySelector("a")?.focus();
    setMark("bookmark", conversation, false, turn);
  };
  return (
    <li class="card">
      <a href={`/c/${conversation}?entry=${entry}`}>
        <strong class="truncate">{title || "Untitled"}</strong>
        <time dateTime={created_at}>{ago(created_at)}</time>
        <p>{text}</p>
      </a>
      <IconButton small icon={BookmarkX} label="Remove bookmark" onClick={remove} />
    </li>
  );
}
