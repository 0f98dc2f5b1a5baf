/** A reply's text. While it grows, only its last blocks are parsed and drawn again. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { GrowingText } from "./growing";
import { toNodes } from "./nodes";
import { parse, toHtml } from "./parser";
import "./markdown.css";

/** After a slow render, rest this many times as long, so that one huge block cannot stall typing. */
const REST_FACTOR = 8;

export function Markdown({ text, growing }: { text: string; growing: boolean }) {
  const [stream] = useState(() => new GrowingText());
  const restUntil = useRef(0);
  const paced = usePaced(text, growing ? restUntil.current : 0);
  const nodes = useMemo(() => {
    // The finished text is parsed whole, since a link's definition may come long after its use.
    if (!growing) return toNodes(toHtml(parse(paced)));
    const start = performance.now();
    const rendered = stream.render(paced);
    restUntil.current = start + (performance.now() - start) * REST_FACTOR;
    return rendered;
  }, [paced, growing, stream]);
  return (
    <div class="markdown" dir="auto">
      {nodes}
    </div>
  );
}

/** Holds the last text until the time given, then catches up. */
function usePaced(text: string, until: number): string {
  const shown = useRef(text);
  const [, redraw] = useState({});
  const wait = until - performance.now();
  if (wait <= 0) shown.current = text;
  useEffect(() => {
    if (shown.current === text) return;
    const timer = setTimeout(() => redraw({}), wait);
    return () => clearTimeout(timer);
  });
  return shown.current;
}
