/** Settings, Members: who is in the open workspace, and who has been invited. */

import { useSignal } from "@preact/signals";
import { ChevronDown, UserMinus, UserPlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas, Workspace } from "../api/types";
import { workspace } from "../conversation/open";
import { me, recheckWorkspaces } from "../session";
import { Button } from "../ui/Button";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { optimistically } from "../ui/optimistic";
import { Page } from "../ui/Page";
import { More } from "../ui/usePages";
import { FormDialog } from "./dialogs";
import { Invitations } from "./Invitations";
import { Row, Rows } from "./parts";
import { ROLES } from "./roles";
import { useList } from "./useList";

type Member = Schemas["Member"];

export default function MembersPage() {
  const [inviting, setInviting] = useState(false);
  const open = workspace.value;
  if (!open) return null;
  const invite = open.can_manage && (
    <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
      Invite
    </Button>
  );
  return (
    <Page title="Members" description={`Everyone in ${open.name}.`} actions={invite}>
      <Members of={open} />
      {open.can_manage && (
        <Invitations to={open} inviting={inviting} onInvited={() => setInviting(false)} />
      )}
    </Page>
  );
}

function Members({ of }: { of: Workspace }) {
  const [query, setQuery] = useState("");
  const path = `workspaces/${of.id}/members/`;
  const members = useList<Member>(`${path}?q=${encodeURIComponent(query)}`);
  return (
    <div class="settings-section">
      <input
        class="input"
        type="search"
        aria-label="Find a member"
        placeholder="Find by name or email"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      {members.loaded && (
        <Rows label="Members">
          {members.items.map((member) => (
            <MemberRow
              key={`${member.id} ${member.role}`}
              member={member}
              of={of}
              onRemoved={members.reload}
            />
          ))}
          {!members.items.length && <li class="muted">Nobody matches.</li>}
        </Rows>
      )}
      <More list={members} label="More members" />
    </div>
  );
}

type RowProps = { member: Member; of: Workspace; onRemoved: () => void };

function MemberRow({ member: { id, name, email, active, ...member }, of, onRemoved }: RowProps) {
  const role = useSignal<string>(member.role);
  const [removing, setRemoving] = useState(false);
  const path = `workspaces/${of.id}/members/${id}/`;
  const isMe = id === me.value?.id;
  const label = ROLES[role.value]?.label;
  const change = (to: string) =>
    optimistically(role, to, () => api.patch(path, { role: to }).then(recheckWorkspaces));

  const title = (
    <>
      {name}
      {isMe && <Badge>You</Badge>}
      {!active && <Badge tone="warning">Switched off</Badge>}
    </>
  );
  const mark = (
    <span class="avatar" aria-hidden="true">
      {[...name][0]}
    </span>
  );
  const face = (
    <>
      {label}
      <ChevronDown />
    </>
  );
  const trigger = { small: true, "aria-label": `${name}: ${label}`, children: face };
  return (
    <Row
      mark={mark}
      title={title}
      hint={
        <div class="truncate" title={email}>
          {email}
        </div>
      }
    >
      {of.grants.includes(role.value) ? (
        <Menu label={name} placement="bottom-end" trigger={trigger}>
          <MenuGroup>
            {of.grants.map((each) => (
              <MenuItem
                key={each}
                hint={ROLES[each]?.hint}
                checked={each === role.value}
                onSelect={() => change(each)}
              >
                {ROLES[each]?.label}
              </MenuItem>
            ))}
          </MenuGroup>
          {!isMe && (
            <MenuGroup>
              <MenuItem icon={UserMinus} onSelect={() => setRemoving(true)}>
                Remove
              </MenuItem>
            </MenuGroup>
          )}
        </Menu>
      ) : (
        <span class="settings-role">{label}</span>
      )}
      {removing && (
        <FormDialog
          title={`Remove ${name}?`}
          verb="Remove"
          danger
          submit={() => api.delete(path).then(onRemoved)}
          onClose={() => setRemoving(false)}
        >
          <p class="muted">
            They lose access to {of.name} at once, and their turns and background tasks here stop.
            What they opened to the workspace stays. The rest is kept, unseen, in case they return.
          </p>
        </FormDialog>
      )}
    </Row>
  );
}
