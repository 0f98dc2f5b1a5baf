/** The end of a command's output. It follows new lines until the reader scrolls up. */

import { Download } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ROOT } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { Unfetched } from "./Unfetched";
import { useFetched } from "./useFetched";
import "./tasks.css";

const NEAR_END = 24;

type Props = { conversation: Conversation; path: string; live: boolean; downloads?: boolean };

export function Output({ conversation, path, live, downloads }: Props) {
  const fetched = useFetched<Schemas["LogTail"]>(conversation, `${path}output/`, live);
  const log = fetched.value;
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [log?.text]);
  const onScroll = ({ currentTarget: pre }: { currentTarget: HTMLElement }) => {
    following.current = pre.scrollHeight - pre.scrollTop - pre.clientHeight < NEAR_END;
  };
  return (
    <div>
      <dt class="task-output-head">
        <span>{log?.cut ? "End of the output" : "Output"}</span>
        {downloads && !!log?.size && (
          <a href={`${ROOT}${path}log/`} download target="_self">
            <Download />
            {log.cut ? "Download all" : "Download"}
          </a>
        )}
      </dt>
      <dd>
        <Unfetched of={fetched} />
        {log && (
          <pre
            ref={box}
            class={log.text ? "output" : "output muted"}
            tabIndex={0}
            onScroll={onScroll}
          >
            {log.text || (live ? "Nothing yet." : "It printed nothing.")}
          </pre>
        )}
      </dd>
    </div>
  );
}
