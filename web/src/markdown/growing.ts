/** Renders text that only grows. Blocks that can no longer change are parsed once. */

import type { ComponentChild } from "preact";
import { toNodes } from "./nodes";
import { parse, toHtml } from "./parser";

/** The last block can still join the one before it, as a list's next item does. */
const OPEN_BLOCKS = 2;

export class GrowingText {
  private settledLength = 0;
  private settled: ComponentChild[] = [];

  render(text: string): ComponentChild[] {
    const tail = text.slice(this.settledLength);
    const tokens = parse(tail);
    const firstOpen = tokens
      .filter(({ level, nesting, map }) => level === 0 && nesting >= 0 && map)
      .at(-OPEN_BLOCKS);
    const cut = firstOpen ? tokens.indexOf(firstOpen) : 0;
    if (cut > 0) {
      this.settled.push(...toNodes(toHtml(tokens.slice(0, cut))));
      this.settledLength += tail.split(/(?<=\n|\r(?!\n))/, firstOpen?.map?.[0]).join("").length;
    }
    return [...this.settled, ...toNodes(toHtml(tokens.slice(cut), true))];
  }
}
