/** The part of the Share dialog that makes, lists and revokes a conversation's links. */

import { Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, explain, newKey } from "../api/client";
import type { Schemas } from "../api/types";
import { useLoad } from "../panel/useLoad";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { LinkRow } from "./LinkRow";

/** `told`: the person has been shown that it drew on something private. */
export default function Links({ id, told }: { id: string; told: boolean }) {
  const path = `conversations/${id}/shares/`;
  const { value, error, again } = useLoad(() => api.get<Schemas["ShareList"]>(path), [path]);
  return (
    <section class="links" aria-label="Share links">
      <div class="share-state">
        <span class="fold-icon">
          <Link />
        </span>
        <h3>Share links</h3>
        <p class="muted">
          A link is a read-only snapshot. It shows nothing that is said later, and no files.
          {value && !value.can_share && " Only its creator can make one."}
        </p>
      </div>
      {!value && !error && <Loading />}
      {!!error && (
        <Notice tone="error" actions={<Button onClick={again}>Try again</Button>}>
          {explain(error)}
        </Notice>
      )}
      {value?.can_share && (
        <NewLink path={path} told={told} mayBePublic={value.public_allowed} onMade={again} />
      )}
      {!!value?.results.length && (
        <ul class="link-rows">
          {value.results.map((link) => (
            <LinkRow
              key={link.id}
              link={link}
              closed={!value.public_allowed}
              onRevoked={value.can_revoke ? again : undefined}
            />
          ))}
        </ul>
      )}
    </section>
  );
}

type NewLinkProps = { path: string; told: boolean; mayBePublic: boolean; onMade: () => void };

function NewLink({ path, told, mayBePublic, onMade }: NewLinkProps) {
  const [anyone, setAnyone] = useState(false);
  const [detailed, setDetailed] = useState(false);
  const { busy, error, onSubmit } = useAttempt();
  const make = async () => {
    await api.post(path, { public: anyone, detailed, confirm_private: told }, newKey());
    onMade();
  };
  return (
    <form class="new-link" onSubmit={onSubmit(make)}>
      <label>
        <input type="checkbox" checked={detailed} onChange={() => setDetailed(!detailed)} />
        Include reasoning and tool output
      </label>
      <div>
        <select
          class="input"
          aria-label="Who can read it"
          onChange={(event) => setAnyone(event.currentTarget.value === "anyone")}
        >
          <option value="signed-in">Signed-in people</option>
          <option value="anyone" disabled={!mayBePublic}>
            {mayBePublic ? "Anyone with the link" : "Anyone (off on this site)"}
          </option>
        </select>
        {/* Not disabled while busy, which would drop the keyboard's focus. */}
        <Button type="submit" variant="primary" aria-busy={busy}>
          Make link
        </Button>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
    </form>
  );
}
