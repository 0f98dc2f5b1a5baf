/** The workspace's library: the newest version of each artifact that the person may see. */

import { useState } from "preact/hooks";
import type { Page as ListPage } from "../api/client";
import type { Schemas } from "../api/types";
import { visit } from "../conversation/open";
import { navigate } from "../router";
import { ago } from "../time";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { More, usePages } from "../ui/usePages";
import { ArtifactCard, showArtifact } from "./ArtifactCard";
import { KINDS } from "./kinds";

const FILTERS = [["", "All"], ...Object.entries(KINDS).map(([kind, { many }]) => [kind, many])];

export default function LibraryPage({ workspace }: { workspace: string }) {
  const [kind, setKind] = useState("");
  const list = usePages<ListPage<Schemas["ArtifactRow"]>>(
    `artifacts/?workspace=${workspace}&kind=${kind}`,
  );
  const rows = list.pages.flatMap((page) => page.results);
  return (
    <Page title="Library" description="What the agent has made in the conversations that you see.">
      <fieldset class="artifact-tabs" aria-label="Kind">
        {FILTERS.map(([value = "", label]) => (
          <Button
            key={value}
            small
            variant="ghost"
            aria-pressed={value === kind}
            onClick={() => setKind(value)}
          >
            {label}
          </Button>
        ))}
      </fieldset>
      <div>
        {rows.map((row) => (
          <ArtifactCard
            key={`${row.conversation}/${row.number}`}
            artifact={row}
            conversation={row.conversation}
            onOpen={() => {
              showArtifact(visit(row.conversation), row);
              navigate(`/c/${row.conversation}`);
            }}
            note={`${ago(row.created_at)} · ${row.conversation_title || "Untitled"}`}
          />
        ))}
      </div>
      {list.pages.length > 0 && !rows.length && (
        <Empty title={kind ? "Nothing of this kind" : "No artifacts yet"}>
          Ask the agent for a report, a chart or a site, and it will be kept here.
        </Empty>
      )}
      <More list={list} label="Show more" />
    </Page>
  );
}
