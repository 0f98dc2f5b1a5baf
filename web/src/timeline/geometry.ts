/** Measures the timeline's rows against the box in which they scroll. */

/** Entry numbers, both ends included. `to` is infinite when it takes in whatever comes next. */
export type Stretch = { from: number; to: number };
/** An entry, and how far its top is below the box's. */
export type Place = { entry: number; offset: number };

// An earlier version's heading moves up as its pages load, so it cannot mark a place.
const STEADY = '.entry:not(:empty, [data-kind="version"])';

const numberOf = (row: HTMLElement) => Number(row.dataset.number);

export function rowsOf(box: HTMLElement, selector = ".entry:not(:empty)"): HTMLElement[] {
  return [...box.querySelectorAll<HTMLElement>(`${selector}[data-number]`)];
}

/** The first entry on screen. */
export function placeIn(box: HTMLElement): Place | null {
  const { top } = box.getBoundingClientRect();
  const row = rowsOf(box, STEADY).find((each) => each.getBoundingClientRect().bottom > top);
  return row ? { entry: numberOf(row), offset: row.getBoundingClientRect().top - top } : null;
}

/** The entry's row or, since some entries draw nothing, the nearest after it. */
export function rowFor(box: HTMLElement, entry: number): HTMLElement | undefined {
  return rowsOf(box, STEADY).find((row) => numberOf(row) >= entry);
}

export function offsetOf(box: HTMLElement, entry: number): number | null {
  const row = box.querySelector(`${STEADY}[data-number="${entry}"]`);
  return row && row.getBoundingClientRect().top - box.getBoundingClientRect().top;
}

/** Narrows what is drawn to the rows within `margin` pixels of the screen. */
export function stretchNear(box: HTMLElement, margin: number, drawn: Stretch): Stretch {
  const { top, bottom } = box.getBoundingClientRect();
  const rows = rowsOf(box);
  const above = rows.findLast((row) => row.getBoundingClientRect().bottom < top - margin);
  const below = rows.find((row) => row.getBoundingClientRect().top > bottom + margin);
  return {
    from: above ? numberOf(above) + 1 : drawn.from,
    to: below ? numberOf(below) - 1 : drawn.to,
  };
}
