/** Names the files that an imported entry had where it came from. */

import { Paperclip } from "lucide-preact";
import type { Entry } from "../api/types";
import "./transfer.css";

export default function LeftOut({ entry: { kind, left_out } }: { entry: Entry }) {
  return (
    <p class="left-out">
      <Paperclip />
      <span>
        Not imported: {kind === "outcome" && "changes to "}
        {left_out.join(", ")}
      </span>
    </p>
  );
}
