/** Settings, API tokens. */

import { KeyRound, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { ago } from "../time";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Page } from "../ui/Page";
import { More } from "../ui/usePages";
import { FormDialog, SecretDialog } from "./dialogs";
import { Row, Rows } from "./parts";
import { useList } from "./useList";

type Token = Schemas["Token"];

export default function TokensPage() {
  const tokens = useList<Token>("tokens/");
  const [name, setName] = useState<string | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const [revoking, setRevoking] = useState<Token | null>(null);

  async function make(): Promise<void> {
    setSecret((await api.post<Schemas["NewToken"]>("tokens/", { name })).secret);
    tokens.reload();
  }

  const description = (
    <>
      A token lets a program use{" "}
      <a href="/api/v1/docs/" target="_blank" rel="noopener">
        the API
      </a>{" "}
      as you, with all your rights.
    </>
  );
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setName("")}>
      New token
    </Button>
  );
  return (
    <Page title="API tokens" description={description} actions={add}>
      {tokens.loaded && (
        <Rows label="API tokens">
          {tokens.items.map((token) => (
            <Row
              key={token.id}
              mark={<KeyRound />}
              title={token.name}
              hint={`Made ${ago(token.created_at)}`}
            >
              <Button small aria-label={`Revoke ${token.name}`} onClick={() => setRevoking(token)}>
                Revoke
              </Button>
            </Row>
          ))}
          {!tokens.items.length && <li class="muted">You have no tokens.</li>}
        </Rows>
      )}
      <More list={tokens} label="More tokens" />
      {name !== null && (
        <FormDialog title="New token" verb="Make token" submit={make} onClose={() => setName(null)}>
          <TextField
            label="Name"
            hint="Say what will use it."
            required
            maxLength={100}
            value={name}
            onValue={setName}
          />
        </FormDialog>
      )}
      {secret && name === null && (
        <SecretDialog
          title="Your new token"
          secret={secret}
          copy="Copy token"
          onClose={() => setSecret(null)}
        >
          Copy it now. It will not be shown again.
        </SecretDialog>
      )}
      {revoking && (
        <FormDialog
          title={`Revoke ${revoking.name}?`}
          verb="Revoke"
          danger
          submit={() => api.delete(`tokens/${revoking.id}/`).then(tokens.reload)}
          onClose={() => setRevoking(null)}
        >
          <p class="muted">Whatever uses this token stops working at once.</p>
        </FormDialog>
      )}
    </Page>
  );
}
