/** Settings: every share link that the person has made, those of deleted conversations too. */

import { useState } from "preact/hooks";
import type { Page as ListPage } from "../api/client";
import type { Schemas } from "../api/types";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { More, usePages } from "../ui/usePages";
import { LinkRow } from "./LinkRow";

export default function LinksPage() {
  const [revoked, setRevoked] = useState<string[]>([]);
  const list = usePages<ListPage<Schemas["Share"]>>("shares/");
  const links = list.pages
    .flatMap((page) => page.results)
    .filter(({ id }) => !revoked.includes(id));
  return (
    <Page title="Share links" description="Read-only snapshots of your conversations.">
      {links.length > 0 && (
        <ul class="link-rows">
          {links.map((link) => (
            <LinkRow
              key={link.id}
              titled
              link={link}
              onRevoked={() => setRevoked((earlier) => [...earlier, link.id])}
            />
          ))}
        </ul>
      )}
      {!links.length && !list.more && (
        <Empty title="No share links">Make one with Share, at the top of a conversation.</Empty>
      )}
      <More list={list} label="Show more" />
    </Page>
  );
}
