/** A formula. Its source shows until KaTeX has loaded. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { onDemand } from "../ui/lazy";

const typesetter = onDemand(async () => (await import("./katex")).default);

export function Maths({ source, display }: { source: string; display: boolean }) {
  const target = useRef<HTMLSpanElement>(null);
  const katex = typesetter.value;
  useLayoutEffect(() => {
    if (!target.current) return;
    const options = {
      displayMode: display,
      throwOnError: false,
      errorColor: "inherit",
      strict: false,
      maxSize: 20,
    };
    if (katex) katex.render(source, target.current, options);
    else target.current.textContent = source;
  }, [katex, source, display]);
  return <span ref={target} class={display ? "maths-display" : undefined} />;
}
