/** A conversation's artifacts, at the top of the Files tab. */

import type { Page } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { More, usePages } from "../ui/usePages";
import { OwnCard } from "./ArtifactCard";

export function ArtifactList({ conversation }: { conversation: Conversation }) {
  const list = usePages<Page<Schemas["ArtifactRow"]>>(
    `artifacts/?conversation=${conversation.id.value}`,
    conversation.head.value?.memory.entry, // A reply follows each call that presents one.
  );
  const rows = list.pages.flatMap((page) => page.results);
  if (!rows.length && !list.error) return null;
  return (
    <section class="artifact-list" aria-label="Artifacts">
      <h3>Artifacts</h3>
      {rows.map((row) => (
        <OwnCard key={row.number} conversation={conversation} artifact={row} />
      ))}
      <More list={list} label="Show more" />
    </section>
  );
}
