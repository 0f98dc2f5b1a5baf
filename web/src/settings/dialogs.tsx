/** The two dialogs of settings pages: one that asks, and one that shows a secret once. */

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";

type Props = { title: string; onClose: () => void; children: ComponentChildren };

/** Unlike removing the dialog, this gives the focus back to what opened it. */
function dismiss(inside: string): void {
  document.getElementById(inside)?.closest("dialog")?.close();
}

export function FormDialog({
  title,
  verb,
  danger,
  submit,
  onClose,
  children,
}: Props & { verb: string; danger?: boolean; submit: () => Promise<unknown> }) {
  const id = useId();
  const { busy, error, onSubmit } = useAttempt();
  const actions = (
    <>
      <Button variant="ghost" onClick={() => dismiss(id)}>
        Cancel
      </Button>
      <Button variant={danger ? "danger" : "primary"} type="submit" form={id} busy={busy}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions}>
      <form
        id={id}
        class="settings-form"
        onSubmit={onSubmit(() => submit().then(() => dismiss(id)))}
      >
        {children}
        {error && <Notice tone="error">{error}</Notice>}
      </form>
    </Dialog>
  );
}

export function SecretDialog({
  title,
  secret,
  copy,
  usage,
  onClose,
  children,
}: Props & { secret: string; copy: string; usage?: ComponentChildren }) {
  const id = useId();
  const done = (
    <Button variant="primary" onClick={() => dismiss(id)}>
      Done
    </Button>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={done}>
      <p class="muted">{children}</p>
      <div id={id} class="settings-secret">
        <code>{secret}</code>
        <CopyButton text={secret} label={copy} />
      </div>
      {usage}
    </Dialog>
  );
}
