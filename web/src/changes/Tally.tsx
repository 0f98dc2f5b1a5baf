/** How many lines were added and removed. */

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function Tally({ added, removed }: { added: number; removed: number }) {
  return (
    <span class="tally">
      {added > 0 && <ins>+{added.toLocaleString("en")}</ins>}
      {removed > 0 && <del>−{removed.toLocaleString("en")}</del>}
    </span>
  );
}
