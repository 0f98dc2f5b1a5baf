/** The button under a reply that bookmarks it. */

import { useComputed } from "@preact/signals";
import { Bookmark } from "lucide-preact";
import { IconButton } from "../ui/Button";
import { isMarked, setMark } from "./marks";

export function BookmarkButton({ id, turn }: { id: string; turn: number }) {
  const on = useComputed(() => isMarked("bookmark", id, turn)).value;
  return (
    <IconButton
      small
      icon={Bookmark}
      label="Bookmark"
      aria-pressed={on}
      onClick={() => setMark("bookmark", id, !on, turn)}
    />
  );
}
