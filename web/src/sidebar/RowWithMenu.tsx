/** A link in the sidebar with a menu, which its ⋯ button and a right click both open. */

import { Ellipsis } from "lucide-preact";
import type { AnchorHTMLAttributes, ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Menu } from "../ui/Menu";

type Props = AnchorHTMLAttributes & {
  id: string;
  href: string;
  menuLabel: string;
  items: ComponentChildren;
  preload: () => void;
};

/** For a row that is about to be drawn again, or in another place. */
export function focusRow(id: string): void {
  requestAnimationFrame(() => document.getElementById(`row-${id}`)?.focus());
}

/** The link that takes the focus if the row that now has it goes. */
export function rowBesideFocus(): HTMLElement | undefined {
  const rows = [...document.querySelectorAll(".row-with-menu")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  return (at >= 0 && (rows[at + 1] ?? rows[at - 1])?.querySelector("a")) || undefined;
}

/** The focus follows a row to another group, or passes to its neighbour. */
function handOnFocus(id: string): void {
  const beside = rowBesideFocus();
  requestAnimationFrame(() => {
    if (document.activeElement !== document.body) return;
    (document.getElementById(`row-${id}`) ?? beside)?.focus({ preventScroll: true });
  });
}

function openMenu(event: MouseEvent): void {
  event.preventDefault();
  const button = (event.currentTarget as Element).nextElementSibling as HTMLElement;
  const open = () => {
    button.focus();
    if (button.ariaExpanded !== "true") button.click();
  };
  // Some systems ask as the button goes down, and its release would then dismiss the menu.
  if (event.buttons) addEventListener("pointerup", () => setTimeout(open), { once: true });
  else open();
}

export function RowWithMenu({ id, href, menuLabel, items, preload, ...link }: Props) {
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = row.current;
    return () => void (element?.contains(document.activeElement) && handOnFocus(id));
  }, [id]);
  return (
    <div ref={row} class="row-with-menu" onPointerEnter={preload} onFocusIn={preload}>
      <a id={`row-${id}`} class="row" href={href} onContextMenu={openMenu} {...link} />
      <Menu
        label={menuLabel}
        trigger={{
          small: true,
          class: "icon row-menu",
          icon: Ellipsis,
          "aria-label": menuLabel,
          "aria-describedby": `row-${id}`,
        }}
      >
        {items}
      </Menu>
    </div>
  );
}
