/** Asks before a model or a provider is removed. */

import type { ComponentChildren } from "preact";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { reload } from "./state";

type Props = { name: string; path: string; onClose: () => void; children: ComponentChildren };

export function RemoveDialog({ name, path, onClose, children }: Props) {
  const { busy, error, run } = useAttempt();
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="danger" busy={busy} onClick={() => run(() => api.delete(path).then(reload))}>
        Remove
      </Button>
    </>
  );
  return (
    <Dialog title={`Remove ${name}?`} onClose={onClose} actions={actions}>
      <p class="muted">{children}</p>
      {error && <Notice tone="error">{error}</Notice>}
    </Dialog>
  );
}
