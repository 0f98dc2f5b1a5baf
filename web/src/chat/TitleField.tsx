/** The field that renames a conversation in place. Enter or leaving it saves, and Esc cancels. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isKey } from "../ui/keys";

type Props = {
  title: string;
  /** Gets "" when nothing changed. */
  onDone: (title: string) => void;
  /** Moves the focus on after Enter or Esc. */
  onLeave: () => void;
};

export function TitleField({ title, onDone, onLeave }: Props) {
  const field = useRef<HTMLInputElement>(null);
  // The model's title may arrive meanwhile, and must not replace what is being typed.
  const [initial] = useState(title);
  const [text, setText] = useState(title);
  useLayoutEffect(() => field.current?.select(), []);

  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    if (isKey(event, "Escape")) event.currentTarget.value = initial;
    else if (!isKey(event, "Enter")) return;
    event.preventDefault();
    event.currentTarget.blur();
    onLeave();
  };
  return (
    <input
      ref={field}
      class="input title-field"
      aria-label="Title"
      maxLength={200}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget: { value } }) => onDone(value === initial ? "" : value.trim())}
    />
  );
}
