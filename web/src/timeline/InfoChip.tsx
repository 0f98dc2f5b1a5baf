/** How a turn stands, and its run id. It carries a label when the turn did not simply finish. */

import { ArrowUpRight, Info } from "lucide-preact";
import { me } from "../session";
import { CopyButton } from "../ui/CopyButton";
import type { Tone } from "../ui/Notice";
import { Popover } from "../ui/Popover";

type Props = {
  /** Null in a fork, for the turns that were copied. */
  run: string | null;
  status: string;
  flagged: boolean;
  tone?: Tone;
  model?: string;
  reason?: string;
  raw?: string;
};

export function InfoChip({ run, status, flagged, tone, model, reason, raw }: Props) {
  const trigger = flagged
    ? { class: "chip flagged", "data-tone": tone, children: status }
    : { class: "icon", "aria-label": "Info", title: "Info" };
  return (
    <Popover
      label="About this turn"
      placement="top-start"
      trigger={{ small: true, icon: Info, ...trigger }}
    >
      <div class="facts">
        {reason && <p>{reason}</p>}
        {raw && (
          <pre class="output" tabIndex={0}>
            {raw}
          </pre>
        )}
        <dl>
          <dt>Status</dt>
          <dd>{status}</dd>
          {model && (
            <>
              <dt>Model</dt>
              <dd>{model}</dd>
            </>
          )}
          {run && (
            <>
              <dt>Run</dt>
              <dd>
                <code>{run}</code>
                <CopyButton text={run} label="Copy run id" />
              </dd>
            </>
          )}
        </dl>
        {run && me.value?.site_admin && (
          <a href={`/admin/trace/${run}/`} target="_blank" rel="noopener">
            Open trace
            <ArrowUpRight />
          </a>
        )}
      </div>
    </Popover>
  );
}
