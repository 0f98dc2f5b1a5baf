/** Settings, Connectors: the systems that the agent can reach in the open workspace. */

import { Plus } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { api, explain } from "../api/client";
import type { Workspace } from "../api/types";
import { chooseWorkspace, workspace } from "../conversation/open";
import { navigate, query } from "../router";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Loading } from "../ui/Spinner";
import { ConnectorDialog } from "./ConnectorDialog";
import { ConnectorRow } from "./ConnectorRow";
import type { Connector } from "./types";
import "../settings/parts.css";
import "./connectors.css";

const WHILE_CHECKING_MS = 700;
const OTHERWISE_MS = 15_000;

export default function ConnectorsPage() {
  // A sign-in comes back naming its workspace.
  const named = query.value.get("workspace");
  useLayoutEffect(() => {
    if (!named) return;
    chooseWorkspace(named);
    navigate(location.pathname, { replace: true });
  }, [named]);
  return workspace.value ? <Connectors of={workspace.value} /> : null;
}

function useConnectors(path: string) {
  const [list, setList] = useState<Connector[] | null>(null);
  const [error, setError] = useState("");
  const [revision, setRevision] = useState(0);
  const reload = () => setRevision((last) => last + 1);
  useEffect(() => {
    let timer = 0;
    let current = true;
    async function load() {
      const loaded = await api.all<Connector>(path).catch(explain);
      if (!current) return;
      const failed = typeof loaded === "string";
      setError(failed ? loaded : "");
      if (!failed) setList(loaded);
      const soon = !failed && loaded.some(({ status }) => status === "checking");
      timer = window.setTimeout(load, soon ? WHILE_CHECKING_MS : OTHERWISE_MS);
    }
    void load();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [path, revision]);
  return { list, error, reload };
}

function Connectors({ of }: { of: Workspace }) {
  const path = `workspaces/${of.id}/connectors/`;
  const { list, error, reload } = useConnectors(path);
  const [adding, setAdding] = useState(false);
  const add = of.can_manage && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add connector
    </Button>
  );
  const retry = (
    <Button small onClick={reload}>
      Try again
    </Button>
  );
  return (
    <Page
      title="Connectors"
      description={`MCP servers whose tools the agent can use in ${of.name}.`}
      actions={add}
    >
      {error && (
        <Notice tone="error" actions={retry}>
          {error}
        </Notice>
      )}
      {!list && !error && <Loading />}
      {list?.length === 0 && (
        <Empty title="No connectors yet">
          {of.can_manage
            ? "Add one to let the agent work in your tracker, wiki or database."
            : "A workspace admin can add your tracker, wiki or database here."}
        </Empty>
      )}
      {!!list?.length && (
        <ul class="card connectors" aria-label="Connectors">
          {list.map((each) => (
            <ConnectorRow key={each.id} connector={each} listPath={path} onChange={reload} />
          ))}
        </ul>
      )}
      {adding && <ConnectorDialog path={path} onSaved={reload} onClose={() => setAdding(false)} />}
    </Page>
  );
}
