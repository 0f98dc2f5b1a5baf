/** Marks a message in the timeline as an automation's, and shows its webhook's payload. */

import type { Entry } from "../api/types";
import { PERMISSION_MODES } from "../chat/permissions";
import "./sent.css";

export default function SentBy({ entry: { automation, author } }: { entry: Entry }) {
  const mode = PERMISSION_MODES.find(({ value }) => value === automation?.permissions)?.label;
  return (
    <>
      <p class="delivery sent-by">
        Automation “{automation?.name}”, for {author?.name}, in {mode} mode
      </p>
      {automation?.payload && (
        <details class="payload">
          <summary>Webhook payload</summary>
          <pre>{automation.payload}</pre>
        </details>
      )}
    </>
  );
}
