/** A person's words. A long paste is folded, so that it does not bury the conversation. */

import { type Signal, useSignal } from "@preact/signals";
import { Button } from "../ui/Button";

const LINES = 14;
const CHARACTERS = 1500;

export function Bubble({ text, unfolded }: { text: string; unfolded?: Signal<boolean> }) {
  const own = useSignal(false);
  const state = unfolded ?? own;
  const whole = state.value;
  const toggle = () => {
    state.value = !whole;
  };
  const start = text.slice(0, CHARACTERS).split("\n", LINES).join("\n");
  const long = text.length - start.length > CHARACTERS / 5;
  return (
    <p class="bubble" dir="auto">
      {long && !whole ? `${start}…` : text}
      {long && (
        <Button small variant="ghost" class="bubble-more" onClick={toggle}>
          {whole ? "Show less" : "Show all"}
        </Button>
      )}
    </p>
  );
}
