/** Asks for a turn that brings the base branch into the conversation's own. */

import { RefreshCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { sync } from "../conversation/commands";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { keepFocus } from "./Composer";

export function SyncButton({ conversation }: { conversation: Conversation }) {
  const [busy, setBusy] = useState(false);
  const onClick = async () => {
    setBusy(true);
    keepFocus();
    await sync(conversation);
    setBusy(false);
  };
  return (
    <Button small icon={RefreshCw} busy={busy} title="Bring in the base branch" onClick={onClick}>
      Sync
    </Button>
  );
}
