/** A popover of actions and choices, walked with the arrow keys. */

import { Check, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Popover, type PopoverProps } from "./Popover";

export function Menu({ children, ...rest }: PopoverProps) {
  return (
    <Popover role="menu" {...rest}>
      <Items>{children}</Items>
    </Popover>
  );
}

function close(inside: Element): void {
  inside.closest<HTMLElement>("[popover]")?.hidePopover();
}

function onKeyDown(event: KeyboardEvent): void {
  const list = event.currentTarget as HTMLElement;
  if (event.key === "Tab") close(list);
  const items = [...list.querySelectorAll<HTMLElement>(".menu-item")];
  const at = items.indexOf(event.target as HTMLElement);
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
}

function focusFirst(list: HTMLElement | null): void {
  if (!list || list.contains(document.activeElement)) return;
  const find = (selector: string) => list.querySelector<HTMLElement>(selector);
  (find(':scope > :only-child > [aria-checked="true"]') ?? find(".menu-item"))?.focus();
}

function Items({ children }: { children: ComponentChildren }) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The panel takes no focus until the browser has shown it.
    requestAnimationFrame(() => focusFirst(list.current));
    // Items that load on first use come later.
    const watcher = new MutationObserver(() => focusFirst(list.current));
    watcher.observe(list.current as Element, { childList: true });
    return () => watcher.disconnect();
  }, []);
  return (
    <div ref={list} class="menu" role="none" onKeyDown={onKeyDown}>
      {children}
    </div>
  );
}

type ItemProps = {
  icon?: LucideIcon;
  hint?: string;
  /** Makes it one choice of several, or with `toggle` a setting that is on or off. */
  checked?: boolean;
  toggle?: boolean;
  href?: string;
  onSelect?: () => void;
  children: ComponentChildren;
};

export function MenuItem({
  icon: Icon,
  hint,
  checked,
  toggle,
  href,
  onSelect,
  children,
}: ItemProps) {
  const choice = toggle ? "menuitemcheckbox" : "menuitemradio";
  const props = {
    class: "menu-item",
    role: checked === undefined ? "menuitem" : choice,
    "aria-checked": checked,
    onClick: (event: MouseEvent) => {
      close(event.currentTarget as Element);
      onSelect?.();
    },
  } as const;
  const content = (
    <>
      {Icon && <Icon />}
      <span class="menu-text">
        {children}
        {hint && <small>{hint}</small>}
      </span>
      {checked && <Check class="menu-check" />}
    </>
  );
  return href ? (
    <a href={href} {...props}>
      {content}
    </a>
  ) : (
    <button type="button" {...props}>
      {content}
    </button>
  );
}

export function MenuGroup({ label, children }: { label?: string; children: ComponentChildren }) {
  return (
    <fieldset class="menu-group">
      {label && <legend>{label}</legend>}
      {children}
    </fieldset>
  );
}
