/** A person's words. A long paste is folded, so that it does not bury the conversation. */

import { useState } from "preact/hooks";
import { Button } from "../ui/Button";

const LINES = 14;
const CHARACTERS = 1500;

export function Bubble({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const start = text.slice(0, CHARACTERS).split("\n", LINES).join("\n");
  const long = text.length - start.length > CHARACTERS / 5;
  return (
    <p class="bubble" dir="auto">
      {long && !whole ? `${start}…` : text}
      {long && (
        <Button small variant="ghost" class="bubble-more" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : "Show all"}
        </Button>
      )}
    </p>
  );
}
