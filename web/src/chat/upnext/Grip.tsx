/** The handle by which a row is dragged, with a mouse or a finger. */

import { GripVertical } from "lucide-preact";
import { IconButton } from "../../ui/Button";

export type Place = { index: number; top: number; bottom: number };
type Props = { place: Place; onMove: (position: number) => void };

export function Grip(props: Props) {
  return (
    <IconButton
      small
      class="up-next-lead grip"
      icon={GripVertical}
      label="Move: drag, or press Shift+↑ or ↓"
      onPointerDown={(event) => event.button === 0 && drag(event.currentTarget, event, props)}
    />
  );
}

/** Rows only slide while it lasts: moving one in the document would end the pointer's capture. */
function drag(grip: HTMLElement, start: PointerEvent, { place, onMove }: Props): void {
  const { index, top, bottom } = place;
  const row = grip.closest("li") as HTMLElement;
  const list = row.parentElement as HTMLElement;
  const rows = [...list.children] as HTMLElement[];
  const height = row.offsetHeight;
  const origin = start.clientY + list.scrollTop;
  let target = index;

  grip.setPointerCapture(start.pointerId);
  row.dataset.dragged = "";
  grip.onpointermove = ({ clientY }) => {
    const pulled = clientY + list.scrollTop - origin;
    const offset = Math.max((top - index) * height, Math.min(pulled, (bottom - index) * height));
    target = index + Math.round(offset / height);
    for (const [at, other] of rows.entries()) {
      const shift = Number(at >= target && at < index) - Number(at <= target && at > index);
      other.style.translate = `0 ${other === row ? offset : shift * height}px`;
    }
    row.scrollIntoView({ block: "nearest" });
  };
  grip.onpointerup = () => onMove(target);
  grip.onlostpointercapture = () => {
    grip.onpointermove = grip.onpointerup = null;
    delete row.dataset.dragged;
    for (const other of rows) other.style.translate = "";
  };
}
