/** Settings, Memory: what the agent keeps from one conversation to the next. */

import { Folder, Lock, Pencil, Plus, Trash2, Users } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { workspace } from "../conversation/open";
import { findProject } from "../projects/projects";
import { FormDialog } from "../settings/dialogs";
import { Row, Rows, Select } from "../settings/parts";
import { useList } from "../settings/useList";
import { ago } from "../time";
import { Button, IconButton } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Badge } from "../ui/Notice";
import { Page } from "../ui/Page";
import { More } from "../ui/usePages";
import { MemoryDialog, PlaceOptions, placeFields, type SavedMemory } from "./MemoryDialog";
import "./memories.css";

const TYPING_MS = 200;
const ICONS = { personal: Lock, project: Folder, workspace: Users };

export default function MemoryPage() {
  const id = workspace.value?.id;
  return id ? <Memories key={id} workspace={id} /> : null;
}

function Memories({ workspace }: { workspace: string }) {
  const [typed, setTyped] = useState("");
  const [q, setQ] = useState("");
  const [place, setPlace] = useState("");
  const [editing, setEditing] = useState<SavedMemory | "new" | null>(null);
  const [deleting, setDeleting] = useState<SavedMemory | null>(null);
  const query = { workspace, ...(q && { q }), ...(place ? placeFields(place) : {}) };
  const list = useList<SavedMemory>(`memories/?${new URLSearchParams(query)}`);
  useEffect(() => {
    const timer = setTimeout(() => setQ(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      New memory
    </Button>
  );
  return (
    <Page
      title="Memory"
      description="What the agent keeps from one conversation to the next."
      actions={add}
    >
      <div class="memories-bar">
        <input
          class="input"
          type="search"
          aria-label="Search memories"
          placeholder="Search memories"
          maxLength={200}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Select label="Show" value={place} onValue={setPlace}>
          <option value="">All memories</option>
          <PlaceOptions workspace={workspace} />
        </Select>
      </div>
      {list.items.length > 0 && (
        <Rows label="Memories">
          {list.items.map((memory) => (
            <MemoryRow key={memory.id} memory={memory} onEdit={setEditing} onDelete={setDeleting} />
          ))}
        </Rows>
      )}
      {list.loaded && !list.items.length && (
        <Empty title={q || place ? "No memory matches" : "No memories yet"}>
          Ask the agent to remember something, or add it here.
        </Empty>
      )}
      <More list={list} label="More memories" />
      {editing && (
        <MemoryDialog
          workspace={workspace}
          memory={editing === "new" ? undefined : editing}
          firstPlace={place || "personal"}
          onSaved={list.reload}
          onClose={() => setEditing(null)}
        />
      )}
      {deleting && (
        <FormDialog
          title="Delete this memory?"
          verb="Delete"
          danger
          submit={() => api.delete(`memories/${deleting.id}/`).then(list.reload)}
          onClose={() => setDeleting(null)}
        >
          <p class="memory-text" dir="auto">
            {deleting.text}
          </p>
          <p class="muted">Conversations that were already given it keep their copy.</p>
        </FormDialog>
      )}
    </Page>
  );
}

type Act = (memory: SavedMemory) => void;

function MemoryRow({
  memory,
  onEdit,
  onDelete,
}: {
  memory: SavedMemory;
  onEdit: Act;
  onDelete: Act;
}) {
  const { scope, text, author } = memory;
  const Icon = ICONS[scope];
  const project = findProject(memory.project)?.name ?? "Project";
  const place = { personal: "Personal", project, workspace: "Workspace" }[scope];
  const by = memory.by_agent ? `The agent, for ${author}` : author;
  const start = text.slice(0, 40);
  return (
    <Row
      mark={<Icon />}
      title={
        <span class="memory-text" dir="auto">
          {text}
        </span>
      }
      hint={
        <>
          {place} · {by} · {ago(memory.updated_at)} {memory.always && <Badge>Always used</Badge>}
        </>
      }
    >
      <IconButton small icon={Pencil} label={`Edit “${start}”`} onClick={() => onEdit(memory)} />
      <IconButton
        small
        icon={Trash2}
        label={`Delete “${start}”`}
        onClick={() => onDelete(memory)}
      />
    </Row>
  );
}
