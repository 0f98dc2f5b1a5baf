/** Settings, General: the open workspace's name and permission cap. */

import { api } from "../api/client";
import type { Permissions, Workspace } from "../api/types";
import { PERMISSION_MODES } from "../chat/permissions";
import { workspace } from "../conversation/open";
import { workspaces } from "../session";
import { Notice } from "../ui/Notice";
import { optimistically } from "../ui/optimistic";
import { Page } from "../ui/Page";
import { NameRow, Row, Rows, Select } from "./parts";

export default function GeneralPage() {
  if (!workspace.value) return null;
  const { id, name, can_manage, max_permissions } = workspace.value;
  const changed = (change: Partial<Workspace>) =>
    workspaces.value.map((each) => (each.id === id ? { ...each, ...change } : each));

  async function save(change: Partial<Workspace>): Promise<void> {
    const saved = await api.patch<Workspace>(`workspaces/${id}/`, change);
    workspaces.value = changed(saved);
  }

  function cap(mode: string): void {
    const change = { max_permissions: mode as Permissions };
    void optimistically(workspaces, changed(change), () => save(change));
  }

  return (
    <Page title="General" description={`For everyone in ${name}.`}>
      {!can_manage && <Notice>Ask a workspace admin to change these.</Notice>}
      <Rows>
        {can_manage ? (
          <NameRow hint="Shown in the sidebar." name={name} save={(name) => save({ name })} />
        ) : (
          <Row title="Name" hint={name} />
        )}
        <Row title="Permission cap" hint="The freest mode that anyone here can give the agent.">
          <Select
            label="Permission cap"
            disabled={!can_manage}
            value={max_permissions}
            onValue={cap}
          >
            {PERMISSION_MODES.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Row>
      </Rows>
    </Page>
  );
}
