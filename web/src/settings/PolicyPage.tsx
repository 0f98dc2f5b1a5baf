/** Settings, Policy: what site admins decide for every workspace. */

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { optimistically } from "../ui/optimistic";
import { Page } from "../ui/Page";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { Rows, SwitchRow } from "./parts";

type Policy = Schemas["SitePolicy"];
const PATH = "site/policy/";

export default function PolicyPage() {
  const policy = useSignal<Policy | null>(null);
  const { error, run } = useAttempt();
  const load = () =>
    run(async () => {
      policy.value = await api.get<Policy>(PATH);
    });
  useEffect(() => void load(), []);
  const decide = (change: Policy) =>
    optimistically(policy, { ...policy.value, ...change }, () => api.patch(PATH, change));

  const retry = (
    <Button small onClick={load}>
      Try again
    </Button>
  );
  return (
    <Page title="Policy" description="For every workspace on this site.">
      {policy.value && (
        <Rows>
          <SwitchRow
            title="Allow share links for anyone"
            hint="Otherwise a share link opens only for people who are signed in."
            on={policy.value.public_shares}
            onFlip={(public_shares) => decide({ public_shares })}
          />
          <SwitchRow
            title="Reserve purging for site admins"
            hint="Otherwise people can delete their own archived conversations for good."
            on={policy.value.purge_reserved}
            onFlip={(purge_reserved) => decide({ purge_reserved })}
          />
        </Rows>
      )}
      {!policy.value && !error && <Loading />}
      {error && (
        <Notice tone="error" actions={retry}>
          {error}
        </Notice>
      )}
    </Page>
  );
}
