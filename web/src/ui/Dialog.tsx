/** A modal dialog that is open for as long as it is rendered. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

type Props = {
  title: string;
  onClose: () => void;
  actions: ComponentChildren;
  children: ComponentChildren;
};

export function Dialog({ title, onClose, actions, children }: Props) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
      <footer>{actions}</footer>
    </dialog>
  );
}
