/** A Mermaid diagram. Its source shows until it is drawn, and stays, with a note, if it cannot be. */

import { useEffect, useState } from "preact/hooks";
import { isDark } from "../theme";
import { Code } from "./Code";

export function Diagram({ source }: { source: string }) {
  const [svg, setSvg] = useState<string | null>("");
  const dark = isDark.value;
  useEffect(() => {
    let current = true;
    void import("./mermaid")
      .then(({ draw }) => draw(source, dark))
      .catch(() => null)
      .then((drawn) => current && setSvg(drawn));
    return () => {
      current = false;
    };
  }, [source, dark]);
  const note = svg === null ? "This diagram could not be drawn" : undefined;
  if (!svg) return <Code source={source} language="mermaid" growing={false} note={note} />;
  // At its strict level, Mermaid sanitises what it draws.
  return <figure class="diagram" aria-label="Diagram" dangerouslySetInnerHTML={{ __html: svg }} />;
}
