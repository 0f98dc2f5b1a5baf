/** A paged list that is loaded again after each change to it. */

import { useState } from "preact/hooks";
import type { Page } from "../api/client";
import { usePages } from "../ui/usePages";

export function useList<Item>(path: string) {
  const [revision, setRevision] = useState(0);
  const list = usePages<Page<Item>>(path, revision);
  return {
    ...list,
    items: list.pages.flatMap((page) => page.results),
    loaded: list.pages.length > 0,
    reload: () => setRevision((last) => last + 1),
  };
}
