/** The app's frame. It has an origin of its own, and cannot navigate the page around it. */

import { useRef, useState } from "preact/hooks";
import { useWindowEvent } from "../ui/useWindowEvent";

const ALLOWED =
  "allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads";
const MAX_PATH = 2000;

type Props = { origin: string; path: string; moved: (path: string) => void };

/** It starts at `path`, and from then on goes its own way. */
export function Frame({ origin, path, moved }: Props) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [start] = useState(origin + path);
  const [loaded, setLoaded] = useState(false);
  useWindowEvent("message", (event) => {
    if (event.source !== frame.current?.contentWindow || event.origin !== origin) return;
    const to: unknown = event.data?.previewed;
    if (typeof to === "string" && /^\/.*$/.test(to)) moved(to.slice(0, MAX_PATH));
  });
  return (
    <iframe
      ref={frame}
      class="preview-frame"
      title="Previewed app"
      aria-busy={!loaded}
      sandbox={ALLOWED}
      allow="clipboard-write"
      referrerpolicy="no-referrer"
      src={start}
      onLoad={() => setLoaded(true)}
    />
  );
}
