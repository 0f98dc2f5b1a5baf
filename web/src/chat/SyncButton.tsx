/** Asks for a turn that brings the base branch into the conversation's own. */

import { RefreshCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Conversation } from "../conversation/conversation";
import { Button } from "../ui/Button";
import { toastError } from "../ui/Toasts";
import { keepFocus } from "./Composer";

export function SyncButton({ conversation }: { conversation: Conversation }) {
  const [busy, setBusy] = useState(false);
  const sync = async () => {
    setBusy(true);
    keepFocus();
    await api.post(`conversations/${conversation.id.value}/sync/`).catch(toastError);
    setBusy(false);
  };
  return (
    <Button small icon={RefreshCw} busy={busy} title="Bring in the base branch" onClick={sync}>
      Sync
    </Button>
  );
}
