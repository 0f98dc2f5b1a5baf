/** Settings, Network: where the open workspace's sandboxes may connect. */

import { workspace } from "../conversation/open";
import { me } from "../session";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Hosts } from "./Hosts";
import { Presets } from "./Presets";
import "./network.css";

export default function NetworkPage() {
  const open = workspace.value;
  const description = open && `Sandboxes in ${open.name} reach only the hosts allowed here.`;
  return (
    <Page key={open?.id} title="Network" description={description}>
      {open && (
        <>
          {!open.can_manage && <Notice>Ask a workspace admin to change these lists.</Notice>}
          <Presets path={`workspaces/${open.id}/network-presets/`} editable={open.can_manage} />
          <Hosts
            title="Allowed hosts"
            path={`workspaces/${open.id}/allowed-hosts/`}
            editable={open.can_manage}
            field="Host to allow"
            example="example.com or *.example.com"
          >
            Commands can send a sandbox's files to any host that is allowed.
          </Hosts>
        </>
      )}
      {me.value?.site_admin && (
        <Hosts
          title="Private hosts"
          path="site/private-hosts/"
          editable
          field="Private host to allow"
          example="git.example.com or 10.0.0.5:8443"
        >
          For the whole site. A host inside your network is refused unless it is listed here. Then
          projects can be cloned from it, and workspaces can allow it.
        </Hosts>
      )}
    </Page>
  );
}
