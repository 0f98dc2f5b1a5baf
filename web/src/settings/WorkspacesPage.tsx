/** Settings, Workspaces: those that the person is in. */

import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, newKey } from "../api/client";
import type { Workspace } from "../api/types";
import { chooseWorkspace, workspace } from "../conversation/open";
import { navigate } from "../router";
import { me, recheckWorkspaces, workspaces } from "../session";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Badge } from "../ui/Notice";
import { Page } from "../ui/Page";
import { FormDialog } from "./dialogs";
import { Row, Rows } from "./parts";
import { ROLES } from "./roles";

function showSettings(id: string, page: string): void {
  chooseWorkspace(id);
  navigate(`/settings/${page}`);
}

export default function WorkspacesPage() {
  const [creating, setCreating] = useState(false);
  const [leaving, setLeaving] = useState<Workspace | null>(null);
  const add = me.value?.can_create_workspaces && (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New workspace
    </Button>
  );
  return (
    <Page
      title="Workspaces"
      description="Each has its own members, projects and conversations."
      actions={add}
    >
      <Rows label="Your workspaces">
        {workspaces.value.map((each) => (
          <Row
            key={each.id}
            title={
              <>
                {each.name}
                {each.id === workspace.value?.id && <Badge>Current</Badge>}
              </>
            }
            hint={ROLES[each.role]?.label}
          >
            <Button
              small
              aria-label={`Settings of ${each.name}`}
              onClick={() => showSettings(each.id, "general")}
            >
              Settings
            </Button>
            <Button small aria-label={`Leave ${each.name}`} onClick={() => setLeaving(each)}>
              Leave
            </Button>
          </Row>
        ))}
        {!workspaces.value.length && <li class="muted">You are in no workspace.</li>}
      </Rows>
      {creating && <NewWorkspace onClose={() => setCreating(false)} />}
      {leaving && <LeaveDialog from={leaving} onClose={() => setLeaving(null)} />}
    </Page>
  );
}

function NewWorkspace({ onClose }: { onClose: () => void }) {
  const [key] = useState(newKey);
  const [name, setName] = useState("");
  async function create(): Promise<void> {
    const made = await api.post<Workspace>("workspaces/", { name }, key);
    workspaces.value = [...workspaces.value.filter(({ id }) => id !== made.id), made];
    showSettings(made.id, "members");
  }
  return (
    <FormDialog title="New workspace" verb="Create workspace" submit={create} onClose={onClose}>
      <TextField label="Name" required maxLength={100} value={name} onValue={setName} />
    </FormDialog>
  );
}

function LeaveDialog({ from, onClose }: { from: Workspace; onClose: () => void }) {
  const leave = () =>
    api.delete(`workspaces/${from.id}/members/${me.value?.id}/`).then(recheckWorkspaces);
  return (
    <FormDialog title={`Leave ${from.name}?`} verb="Leave" danger submit={leave} onClose={onClose}>
      <p class="muted">
        Your work under way there stops. Your conversations are kept, but you need a new invitation
        to see them again.
      </p>
    </FormDialog>
  );
}
