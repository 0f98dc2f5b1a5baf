/** A person's message. */

import { me } from "../session";
import type { EntryProps } from "./Timeline";

export function Message({ entry: { author, text } }: EntryProps) {
  return (
    <>
      {author && author.id !== me.value?.id && <p class="author">{author.name}</p>}
      <Bubble text={text} />
    </>
  );
}

export function Bubble({ text }: { text: string }) {
  return (
    <p class="bubble" dir="auto">
      {text}
    </p>
  );
}
