/** A tool call's arguments and result, with all the room that they need. */

import { CallSummary, Details } from "../timeline/Tool";
import type { Call } from "./tools";

export default function ToolDetail({ find }: { find: () => Call | undefined }) {
  const found = find();
  if (!found) return null;
  return (
    <div class="panel-tool">
      <div class="fold-head">
        <CallSummary call={found.call} status={found.status} />
      </div>
      <Details call={found.call} result={found.result} />
    </div>
  );
}
