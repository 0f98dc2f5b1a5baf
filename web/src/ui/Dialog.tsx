/** A modal dialog that is open for as long as it is rendered. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

type Props = {
  title: string;
  onClose: () => void;
  actions: ComponentChildren;
  children: ComponentChildren;
};

export function Dialog({ title, onClose, actions, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // Not labelled by an id: a dialog with a root of its own would repeat one from the app's.
  return (
    <dialog ref={dialog} class="dialog" aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <footer>{actions}</footer>
    </dialog>
  );
}
