/** Takes the reader to the entry that the address names: `?entry=12`, perhaps with `&find=words`. */

import type { Conversation } from "../conversation/conversation";
import { toastError } from "../ui/Toasts";
import { PAGE, pageBefore } from "./pages";
import { viewportOf } from "./viewport";

const FLASH_MS = 2400;
let latest: URLSearchParams | null = null;
let redraws: MutationObserver | undefined;

export async function jumpTo(conversation: Conversation, query: URLSearchParams): Promise<void> {
  latest = query;
  redraws?.disconnect();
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
  const words = query.get("find") ?? "";
  if (words) conversation.kept(`whole/${number}`, false).value = true;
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
    // Colouring a block of code replaces its text, and the mark with it.
    redraws = new MutationObserver(() => markWords(row, words));
    redraws.observe(row, { childList: true, subtree: true });
    return markWords(row, words) ?? row;
  });
}

/** The words may span several elements, as in coloured code. */
function markWords(row: HTMLElement, words: string): Range | null {
  CSS.highlights.delete("found");
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const start = words ? placeOf(words, nodes.map((node) => node.data).join("")) : -1;
  if (start < 0) return null;
  const range = new Range();
  const end = start + words.length;
  let passed = 0;
  for (const node of nodes) {
    if (passed <= start && start < passed + node.length) range.setStart(node, start - passed);
    if (passed < end && end <= passed + node.length) range.setEnd(node, end - passed);
    passed += node.length;
  }
  CSS.highlights.set("found", new Highlight(range));
  return range;
}

/** Search matches a word by its beginning, so "art" in "start" is only a last resort. */
function placeOf(words: string, text: string): number {
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (!/\p{L}/u.test(text.charAt(at - 1))) return at;
  }
  return text.indexOf(words);
}
