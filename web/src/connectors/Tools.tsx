/** A connector's tools, loaded when the list is opened. */

import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Page } from "../api/client";
import type { Schemas } from "../api/types";
import { ago } from "../time";
import { Badge } from "../ui/Notice";
import { More, usePages } from "../ui/usePages";
import type { Connector } from "./types";

const FILTER_FROM = 12;

type Props = { connector: Connector; path: string };

export function Tools({ connector, path }: Props) {
  const [open, setOpen] = useState(false);
  const { tool_count: count, checked_at } = connector;
  return (
    <div class="connector-tools">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        {count === 1 ? "1 tool" : `${count} tools`}
        {checked_at && ` · checked ${ago(checked_at)}`}
      </button>
      {open && <List connector={connector} path={path} />}
    </div>
  );
}

function List({ connector: { name, checked_at }, path }: Props) {
  const list = usePages<Page<Schemas["ConnectorTool"]>>(path, checked_at);
  const [typed, setTyped] = useState("");
  const all = list.pages.flatMap((page) => page.results);
  const shown = all.filter((tool) =>
    `${tool.name} ${tool.description}`.toLowerCase().includes(typed.trim().toLowerCase()),
  );
  return (
    <>
      {all.length >= FILTER_FROM && (
        <input
          class="input"
          type="search"
          aria-label={`Filter the tools of ${name}`}
          placeholder="Filter"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      )}
      {all.length > 0 && (
        <ul aria-label={`Tools of ${name}`} tabIndex={0}>
          {shown.map((tool) => (
            <li key={tool.name}>
              <span>
                <code>{tool.name}</code>
                {tool.read_only && <Badge>Read-only</Badge>}
              </span>
              <small title={tool.description}>{tool.description}</small>
            </li>
          ))}
          {!shown.length && <li class="muted">No tool matches.</li>}
        </ul>
      )}
      <More list={list} label="More tools" />
    </>
  );
}
