/** Takes the reader to the entry that the address names: `?entry=12`, perhaps with `&find=words`. */

import type { Conversation } from "../conversation/conversation";
import { toastError } from "../ui/Toasts";
import { PAGE, pageBefore } from "./pages";
import { viewportOf } from "./viewport";

const FLASH_MS = 2400;
let latest: URLSearchParams | null = null;

export async function jumpTo(conversation: Conversation, query: URLSearchParams): Promise<void> {
  latest = query;
  const { entries } = conversation;
  const number = Math.min(Number(query.get("entry")), entries.last?.number ?? 0);
  if (!Number.isInteger(number) || number < 1) return;
  try {
    entries.fill(await pageBefore(conversation, number + PAGE / 2));
  } catch (error) {
    return toastError(error);
  }
  if (latest !== query) return;
  const version = entries.get(number)?.peek().replaced_by;
  if (version) conversation.kept(`version/${version}`, false).value = true;
  viewportOf(conversation).show(number, (row) => {
    const colour = getComputedStyle(row).getPropertyValue("--accent-soft");
    const lit = { backgroundColor: colour, boxShadow: `0 0 0 8px ${colour}` };
    row.animate(
      [
        { ...lit, offset: 0 },
        { ...lit, offset: 0.7 },
      ],
      FLASH_MS,
    );
    return markWords(row, query.get("find") ?? "") ?? row;
  });
}

function markWords(row: HTMLElement, words: string): Range | null {
  CSS.highlights.delete("found");
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (words && texts.nextNode()) {
    const start = texts.currentNode.textContent?.indexOf(words) ?? -1;
    if (start < 0) continue;
    const range = new Range();
    range.setStart(texts.currentNode, start);
    range.setEnd(texts.currentNode, start + words.length);
    CSS.highlights.set("found", new Highlight(range));
    return range;
  }
  return null;
}
