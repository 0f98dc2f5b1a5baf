/** Settings, Service tokens: those that belong to the open workspace. */

import { workspace } from "../conversation/open";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Tokens } from "./Tokens";

export default function ServiceTokensPage() {
  if (!workspace.value) return null;
  const { id, name, can_manage } = workspace.value;
  const about = `For programs that work as members of ${name}, whoever leaves.`;
  if (!can_manage) {
    return (
      <Page title="Service tokens" description={about}>
        <Notice>Ask a workspace admin for one.</Notice>
      </Page>
    );
  }
  return (
    <Tokens
      key={id}
      title="Service tokens"
      path={`workspaces/${id}/service-tokens/`}
      empty="This workspace has no service tokens."
      service
    >
      {about}
    </Tokens>
  );
}
