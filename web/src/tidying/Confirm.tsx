/** Asks before something is archived, deleted or purged. */

import { type ComponentChildren, render } from "preact";
import { useState } from "preact/hooks";
import { rowBesideFocus } from "../sidebar/RowWithMenu";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { count, inFlight, type Stakes } from "./words";
import "./tidying.css";

type Question = {
  title: string;
  text: ComponentChildren;
  verb: string;
  /** It can be taken back, so share links are left alone. */
  mild?: boolean;
  stakes?: Stakes;
  act: (keepShares: boolean) => Promise<unknown>;
};

/** The dialog has a root of its own, since it outlives the menu and the row that ask. */
export function ask(question: Question): void {
  const root = document.body.appendChild(document.createElement("div"));
  const beside = rowBesideFocus();
  const onClose = () => {
    render(null, root);
    root.remove();
    const fallback = document.querySelector<HTMLElement>(
      '#composer, .archived-bar select, [data-moved="true"] > a',
    );
    for (const next of [beside, fallback]) {
      if (document.activeElement === document.body) next?.focus();
    }
  };
  render(<Confirm {...question} onClose={onClose} close={() => close(root)} />, root);
}

function close(root: Element): void {
  root.querySelector("dialog")?.close();
}

type Props = Question & { close: () => void; onClose: () => void };

function Confirm({ title, text, verb, mild, stakes, act, close, onClose }: Props) {
  const { busy, error, run } = useAttempt();
  const [revoke, setRevoke] = useState(true);
  const work = stakes && inFlight(stakes);
  const actions = (
    <>
      <Button autofocus onClick={close}>
        Cancel
      </Button>
      <Button
        variant={mild ? "primary" : "danger"}
        busy={busy}
        onClick={() => run(() => act(!revoke).then(close))}
      >
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions}>
      <p class="muted confirm-text">{text}</p>
      {work && <Notice tone="warning">This stops {work}.</Notice>}
      {!mild && !!stakes?.shares && (
        <label class="confirm-choice">
          <input type="checkbox" checked={revoke} onChange={() => setRevoke(!revoke)} />
          Revoke {count(stakes.shares, "share link")}
        </label>
      )}
      {error && <Notice tone="error">{error}</Notice>}
    </Dialog>
  );
}

export function Name({ children }: { children: string }) {
  return <strong>{children || "Untitled"}</strong>;
}
