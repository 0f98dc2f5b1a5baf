/** A block of code: plain at once, and coloured when the highlighter has loaded. */

import { useMemo } from "preact/hooks";
import { CopyButton } from "../ui/CopyButton";
import { onDemand } from "../ui/lazy";

/** Past these lengths, colouring would hold up the page. */
const LONGEST = 60_000;
const LONGEST_GROWING = 6000;

const highlighter = onDemand(async () => (await import("highlight.js/lib/common")).default);

export function Code({
  source,
  language,
  growing,
  note,
}: {
  source: string;
  language: string;
  growing: boolean;
  note?: string;
}) {
  const wanted = language && source.length < (growing ? LONGEST_GROWING : LONGEST);
  const hljs = wanted ? highlighter.value : undefined;
  const html = useMemo(
    () => hljs?.getLanguage(language) && hljs.highlight(source, { language }).value,
    [hljs, source, language],
  );
  return (
    <div class="code">
      <div class="code-head">
        {language || "text"}
        {note && ` · ${note}`}
        <CopyButton text={source} label="Copy code" />
      </div>
      <pre tabIndex={0}>
        {/* The highlighter escapes its input. */}
        {html ? (
          <code key="coloured" dangerouslySetInnerHTML={{ __html: html }} />
        ) : (
          <code>{source}</code>
        )}
      </pre>
    </div>
  );
}
