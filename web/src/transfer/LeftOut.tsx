/** Names the files that an imported entry had where it came from. */

import { Paperclip } from "lucide-preact";
import "./transfer.css";

export default function LeftOut({ names }: { names: string[] }) {
  return (
    <p class="left-out">
      <Paperclip />
      <span>Not imported: {names.join(", ")}</span>
    </p>
  );
}
