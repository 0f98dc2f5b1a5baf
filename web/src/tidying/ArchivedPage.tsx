/** Settings: the workspace's archived conversations, to restore or to delete for good. */

import { ArchiveRestore, Trash2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Page as ListPage } from "../api/client";
import type { Schemas } from "../api/types";
import { attempt } from "../conversation/commands";
import { workspace } from "../conversation/open";
import { findProject, projectsIn } from "../projects/projects";
import { comingsAndGoings } from "../sidebar/rows";
import { ago, inFull } from "../time";
import { Button, IconButton } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { More, usePages } from "../ui/usePages";
import { purge, setArchived, toTheEnd } from "./actions";
import { ask, Name } from "./Confirm";
import { count } from "./words";
import "./tidying.css";

type Archived = Schemas["ArchivedRow"];

const ERASED =
  "messages, attachments, artifacts, share links and the memories that the agent saved in it. Nobody can undo it.";
const FOR_GOOD = "Delete for good";
const RELOAD_AFTER_MS = 200;

/** A conversation that is archived again is a new row. */
const keyOf = (row: Archived) => `${row.id}/${row.archived_at}`;

export default function ArchivedPage() {
  const id = workspace.value?.id;
  return id ? <Archive key={id} workspace={id} /> : null;
}

function Archive({ workspace }: { workspace: string }) {
  const [project, setProject] = useState("");
  const [revision, setRevision] = useState(0);
  // Rows that left are hidden, not refetched, so a long list keeps its place.
  const [left, setLeft] = useState<string[]>([]);
  const place = { workspace, ...(project && { project }) };
  const list = usePages<ListPage<Archived>>(`archived/?${new URLSearchParams(place)}`, revision);
  const rows = list.pages
    .flatMap((page) => page.results)
    .filter((row) => !left.includes(keyOf(row)));
  useEffect(() => {
    if (list.pages.length !== 1) return;
    const timer = setTimeout(() => setRevision((last) => last + 1), RELOAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, [comingsAndGoings.value]);

  const leave = (row: Archived) => setLeft((earlier) => [...earlier, keyOf(row)]);
  const purgeAll = async () => {
    const done = await toTheEnd("archived/purge/", place).finally(() =>
      setRevision((last) => last + 1),
    );
    toast(`Deleted ${count(done, "conversation")} for good.`);
  };
  const askToPurgeAll = () => {
    const name = findProject(project)?.name ?? "this workspace";
    const text = `This erases every archived conversation of yours in ${name}, with its ${ERASED}`;
    ask({ title: "Delete all for good?", text, verb: "Delete all", act: purgeAll });
  };
  return (
    <Page title="Archived" description="Hidden from the sidebar, and frozen until restored.">
      <div class="archived-bar">
        <select
          class="input"
          aria-label="Project"
          value={project}
          onChange={(event) => setProject(event.currentTarget.value)}
        >
          <option value="">All conversations</option>
          {projectsIn(workspace).map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        {rows.some((row) => row.can_purge) && (
          <Button variant="danger" onClick={askToPurgeAll}>
            Delete all for good
          </Button>
        )}
      </div>
      {rows.length > 0 && (
        <ul class="card archived-list">
          {rows.map((row) => (
            <ArchivedRow key={row.id} row={row} onLeave={() => leave(row)} />
          ))}
        </ul>
      )}
      {list.pages.length > 0 && !rows.length && !list.more && (
        <Empty title={project ? "Nothing archived in this project" : "Nothing archived"}>
          Archive a conversation from its menu, and it will wait here.
        </Empty>
      )}
      <More list={list} label="Show more" />
    </Page>
  );
}

function ArchivedRow({ row, onLeave }: { row: Archived; onLeave: () => void }) {
  const item = useRef<HTMLLIElement>(null);
  const restore = async () => {
    await setArchived(row.id, false);
    const beside = item.current?.nextElementSibling ?? item.current?.previousElementSibling;
    (
      beside?.querySelector("a") ?? document.querySelector<HTMLElement>(".archived-bar select")
    )?.focus();
    onLeave();
    toast("Restored.");
  };
  const askToPurge = () => {
    const text = (
      <>
        This erases <Name>{row.title}</Name> with its {ERASED}
      </>
    );
    const act = () => purge(row.id).then(onLeave);
    ask({ title: "Delete for good?", text, verb: FOR_GOOD, act });
  };
  const project = findProject(row.project)?.name;
  const about = { "aria-describedby": `archived-${row.id}` };
  return (
    <li ref={item}>
      <a href={`/c/${row.id}`}>
        <span id={`archived-${row.id}`} class="truncate">
          {row.title || "Untitled"}
        </span>
        <small class="truncate" title={inFull(row.archived_at)}>
          {project && `${project} · `}Archived {ago(row.archived_at)}
        </small>
      </a>
      {row.can_restore && (
        <Button small icon={ArchiveRestore} onClick={() => attempt(restore)} {...about}>
          Restore
        </Button>
      )}
      {row.can_purge && (
        <IconButton small icon={Trash2} label={FOR_GOOD} onClick={askToPurge} {...about} />
      )}
    </li>
  );
}
