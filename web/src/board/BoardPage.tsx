/** The Tasks page: a workspace's conversations by status. Its filters are in the address. */

import { Plus } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { findProject } from "../projects/projects";
import { navigate, query } from "../router";
import { TopBar } from "../sidebar/TopBar";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Loading } from "../ui/Spinner";
import { lastMoved } from "./Card";
import { Column } from "./Column";
import { Columns } from "./columns";
import { useMembers } from "./members";
import { NewTask, ProjectOptions } from "./NewTask";
import { STATUSES } from "./statuses";
import "./board.css";

const SHOWN = { "": "All", mine: "Mine", turn: "Your turn" };

function narrow(name: string, value: string): void {
  const next = new URLSearchParams(query.value);
  if (value) next.set(name, value);
  else next.delete(name);
  navigate(`${location.pathname}${next.size ? `?${next}` : ""}`, { replace: true });
}

export default function BoardPage({ workspace }: { workspace: string }) {
  const show = query.value.get("show") ?? "";
  const project = findProject(query.value.get("project"))?.id ?? "";
  const filter = { workspace, project, show };
  const columns = useMemo(() => new Columns(filter), [workspace, project, show]);
  const [adding, setAdding] = useState(false);
  useMembers(workspace);
  useEffect(() => {
    lastMoved.value = null;
    return columns.watch();
  }, [columns]);
  const retry = (
    <Button small onClick={() => columns.refresh()}>
      Try again
    </Button>
  );
  return (
    <>
      <TopBar title="Tasks">
        <h1 class="board-title">Tasks</h1>
        <Button small variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          New task
        </Button>
      </TopBar>
      <div class="board-filters">
        {Object.entries(SHOWN).map(([value, label]) => (
          <Button
            key={value}
            small
            variant="ghost"
            aria-pressed={value === show}
            onClick={() => narrow("show", value)}
          >
            {label}
          </Button>
        ))}
        <select
          class="input"
          aria-label="Project"
          value={project}
          onChange={(event) => narrow("project", event.currentTarget.value)}
        >
          <option value="">All projects</option>
          <ProjectOptions workspace={workspace} />
        </select>
        {columns.error.value && (
          <Notice tone="error" actions={retry}>
            {columns.error.value}
          </Notice>
        )}
      </div>
      {columns.rows.value ? (
        <section class="board" aria-label="Board" tabIndex={0}>
          {STATUSES.map((status) => (
            <Column key={status} columns={columns} status={status} />
          ))}
        </section>
      ) : (
        !columns.error.value && <Loading />
      )}
      {adding && <NewTask filter={filter} onClose={() => setAdding(false)} />}
    </>
  );
}
