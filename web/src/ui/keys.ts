/** Tells a key meant for the page from one meant for an input method. */

export function isKey(event: KeyboardEvent, key: string): boolean {
  // Safari ends the composition before the keydown, and marks it only with the code 229.
  return event.key === key && !event.isComposing && event.keyCode !== 229;
}

/** An Esc that no menu, dialog or field has a use for. */
export function isSpareEscape(event: KeyboardEvent): boolean {
  return (
    isKey(event, "Escape") &&
    !event.defaultPrevented &&
    !document.querySelector(":popover-open, dialog[open]")
  );
}
