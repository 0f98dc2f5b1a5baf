/** A workspace's open invitations, and the dialogs that make one. */

import { Mail } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas, Workspace } from "../api/types";
import { Button } from "../ui/Button";
import { SelectField, TextField } from "../ui/Field";
import { toastError } from "../ui/Toasts";
import { More } from "../ui/usePages";
import { FormDialog, SecretDialog } from "./dialogs";
import { Row, Rows, Section } from "./parts";
import { ROLES } from "./roles";
import { useList } from "./useList";

type Made = Schemas["NewInvitation"];
type Props = { to: Workspace; inviting: boolean; onInvited: () => void };

const day = (time: string) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

export function Invitations({ to, inviting, onInvited }: Props) {
  const path = `workspaces/${to.id}/invitations/`;
  const invitations = useList<Schemas["Invitation"]>(path);
  const [made, setMade] = useState<Made | null>(null);
  const revoke = (id: string) => api.delete(`${path}${id}/`).then(invitations.reload, toastError);

  async function invite(email: string, role: string): Promise<void> {
    setMade(await api.post<Made>(path, { email, role }));
    invitations.reload();
  }

  return (
    <Section title="Invitations">
      {invitations.loaded && (
        <Rows>
          {invitations.items.map(({ id, email, role = "", inviter, expires_at }) => (
            <Row
              key={id}
              mark={<Mail />}
              title={email}
              hint={`${ROLES[role]?.label} · From ${inviter} · Until ${day(expires_at)}`}
            >
              <Button small aria-label={`Revoke ${email}`} onClick={() => revoke(id)}>
                Revoke
              </Button>
            </Row>
          ))}
          {!invitations.items.length && <li class="muted">No invitations are open.</li>}
        </Rows>
      )}
      <More list={invitations} label="More invitations" />
      {inviting && <InviteDialog to={to} invite={invite} onClose={onInvited} />}
      {made?.link && !inviting && (
        <SecretDialog
          title={`Send this link to ${made.email}`}
          secret={made.link}
          copy="Copy link"
          onClose={() => setMade(null)}
        >
          It works once, until {day(made.expires_at)}, and will not be shown again.
        </SecretDialog>
      )}
    </Section>
  );
}

type DialogProps = {
  to: Workspace;
  invite: (email: string, role: string) => Promise<void>;
  onClose: () => void;
};

function InviteDialog({ to, invite, onClose }: DialogProps) {
  const [email, setEmail] = useState("");
  const [role, setRole] = useState("member");
  return (
    <FormDialog
      title={`Invite to ${to.name}`}
      verb="Make link"
      submit={() => invite(email, role)}
      onClose={onClose}
    >
      <TextField
        label="Email"
        hint="No mail is sent. You get a link to pass on."
        type="email"
        autocomplete="off"
        required
        value={email}
        onValue={setEmail}
      />
      <SelectField label="Role" hint={ROLES[role]?.hint} value={role} onValue={setRole}>
        {to.grants.map((each) => (
          <option key={each} value={each}>
            {ROLES[each]?.label}
          </option>
        ))}
      </SelectField>
    </FormDialog>
  );
}
