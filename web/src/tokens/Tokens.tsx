/** A page of tokens, a person's or a workspace's, where they are made and revoked. */

import { KeyRound, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { PERMISSION_MODES } from "../chat/permissions";
import { workspaces } from "../session";
import { FormDialog } from "../settings/dialogs";
import { Row, Rows } from "../settings/parts";
import { useList } from "../settings/useList";
import { ago } from "../time";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Notice";
import { Page } from "../ui/Page";
import { More } from "../ui/usePages";
import { NewSecret } from "./NewSecret";
import { NewTokenDialog } from "./NewTokenDialog";
import { SCOPES } from "./scopes";

type Token = Schemas["Token"];
type Props = {
  title: string;
  path: string;
  empty: string;
  service?: boolean;
  children: ComponentChildren;
};

const day = (time: string) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

function rights({ scopes = [], workspace, permissions }: Token, service?: boolean): string {
  const labels = SCOPES.filter(({ value }) => scopes.includes(value)).map(({ label }) => label);
  if (!scopes.includes("openai") && !scopes.includes("all")) return labels.join(", ");
  const mode = PERMISSION_MODES.find(({ value }) => value === permissions)?.label;
  const named = workspaces.value.find(({ id }) => !workspace || id === workspace);
  const place = service ? "" : ` in ${named?.name ?? "a workspace that you left"}`;
  const calls = scopes.includes("all") ? " · OpenAI endpoint" : ""; // Otherwise the last label.
  return `${labels.join(", ")}${calls} (${mode}${place})`;
}

function life({ last_used_at, expires_at, expired }: Token): string {
  const use = last_used_at ? `Last used ${ago(last_used_at)}` : "Never used";
  return `${use} · ${expires_at ? `${expired ? "Ended" : "Until"} ${day(expires_at)}` : "No expiry"}`;
}

export function Tokens({ title, path, empty, service, children }: Props) {
  const tokens = useList<Token>(path);
  const [making, setMaking] = useState(false);
  const [made, setMade] = useState<Schemas["NewToken"] | null>(null);
  const [revoking, setRevoking] = useState<Token | null>(null);

  async function make(terms: Schemas["TokenRequest"]): Promise<void> {
    setMade(await api.post<Schemas["NewToken"]>(path, terms));
    tokens.reload();
  }

  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setMaking(true)}>
      New token
    </Button>
  );
  return (
    <Page title={title} description={children} actions={add}>
      {tokens.loaded && (
        <Rows label={title}>
          {tokens.items.map((token) => (
            <Row
              key={token.id}
              mark={<KeyRound />}
              title={
                <>
                  {token.name}
                  {token.expired && <Badge>Expired</Badge>}
                </>
              }
              hint={
                <>
                  {rights(token, service)}
                  <br />
                  {life(token)}
                </>
              }
            >
              <Button small aria-label={`Revoke ${token.name}`} onClick={() => setRevoking(token)}>
                Revoke
              </Button>
            </Row>
          ))}
          {!tokens.items.length && <li class="muted">{empty}</li>}
        </Rows>
      )}
      <More list={tokens} label="More tokens" />
      {making && <NewTokenDialog service={service} make={make} onClose={() => setMaking(false)} />}
      {made && !making && <NewSecret token={made} onClose={() => setMade(null)} />}
      {revoking && (
        <FormDialog
          title={`Revoke ${revoking.name}?`}
          verb="Revoke"
          danger
          submit={() => api.delete(`${path}${revoking.id}/`).then(tokens.reload)}
          onClose={() => setRevoking(null)}
        >
          <p class="muted">Whatever uses this token stops working at once.</p>
        </FormDialog>
      )}
    </Page>
  );
}
