/** A project's secret variables. Saved values are never shown: they can be replaced or removed. */

import { Plus, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "../ui/Button";

/** A value of null is the saved one, untouched. */
export type Variable = { name: string; value: string | null; saved: boolean };
type Props = { rows: Variable[]; onRows: (rows: Variable[]) => void };

/** What to send, so that the `saved` names become these rows. */
export function changesOf(saved: string[], rows: Variable[]): Record<string, string | null> {
  const removed = saved.filter((name) => !rows.some((row) => row.name === name));
  const set = rows.filter(({ name, value, saved }) => (saved ? value : name || value));
  return Object.fromEntries([
    ...removed.map((name) => [name, null]),
    ...set.map(({ name, value }) => [name, value ?? ""]),
  ]);
}

export function Variables({ rows, onRows }: Props) {
  const change = (at: number, fields: Partial<Variable>) =>
    onRows(rows.map((row, index) => (index === at ? { ...row, ...fields } : row)));
  const list = useRef<HTMLFieldSetElement>(null);
  const count = useRef(rows.length);
  // The keyboard goes to a new row's name, and from a removed row to Add variable.
  useLayoutEffect(() => {
    const next = rows.length > count.current ? "div:last-of-type > input" : ":scope > button";
    if (rows.length !== count.current) list.current?.querySelector<HTMLElement>(next)?.focus();
    count.current = rows.length;
  }, [rows.length]);
  return (
    <fieldset ref={list} class="variables">
      <legend>Secret variables</legend>
      {rows.map((row, at) => (
        <div key={row.saved ? row.name : at}>
          <input
            class="input code"
            aria-label="Variable name"
            placeholder="NAME"
            value={row.name}
            readOnly={row.saved}
            onInput={(event) => change(at, { name: event.currentTarget.value.trim() })}
          />
          <input
            class="input"
            type="password"
            autocomplete="new-password"
            aria-label="Variable value"
            placeholder={row.saved ? "Saved" : "Value"}
            value={row.value ?? ""}
            onInput={(event) => change(at, { value: event.currentTarget.value })}
          />
          <IconButton
            icon={X}
            label={`Remove ${row.name || "variable"}`}
            onClick={() => onRows(rows.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button
        small
        icon={Plus}
        onClick={() => onRows([...rows, { name: "", value: "", saved: false }])}
      >
        Add variable
      </Button>
      <p class="field-hint">
        Its commands get these. Anyone who can open the project can run a command that reads them.
      </p>
    </fieldset>
  );
}
