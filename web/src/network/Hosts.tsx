/** A list of hosts, with a field to add one. */

import type { Signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button, IconButton } from "../ui/Button";
import { optimistically } from "../ui/optimistic";
import { useAttempt } from "../ui/useAttempt";
import { Section } from "./Section";

type Host = Schemas["Host"];
type Props = { path: string; editable: boolean; field: string; example: string };

export function Hosts({
  title,
  children,
  ...rest
}: Props & { title: string; children: ComponentChildren }) {
  return (
    <Section<Host> title={title} about={children} path={rest.path}>
      {(rows) => <Editor rows={rows} {...rest} />}
    </Section>
  );
}

function Editor({ rows, path, editable, field, example }: Props & { rows: Signal<Host[]> }) {
  const [typed, setTyped] = useState("");
  const { error, onSubmit } = useAttempt();
  const input = useRef<HTMLInputElement>(null);
  const errorId = useId();
  const without = (id: string) => rows.value.filter((each) => each.id !== id);

  async function add(): Promise<void> {
    const added = await api.post<Host>(path, { host: typed });
    rows.value = [...without(added.id), added];
    setTyped((now) => (now === typed ? "" : now));
  }

  function remove({ id }: Host, event: MouseEvent): void {
    if (!event.detail) input.current?.focus(); // The keyboard's place is about to go.
    void optimistically(rows, without(id), () => api.delete(`${path}${id}/`));
  }

  return (
    <>
      <ul class="card network-list">
        {rows.value.map((row) => (
          <li key={row.id}>
            <span>{row.host}</span>
            {editable && (
              <IconButton
                small
                icon={X}
                label={`Remove ${row.host}`}
                onClick={(event) => remove(row, event)}
              />
            )}
          </li>
        ))}
        {!rows.value.length && <li class="muted">No hosts yet.</li>}
      </ul>
      {editable && (
        <form class="network-add" onSubmit={onSubmit(add)}>
          <input
            ref={input}
            class="input"
            required
            inputMode="url"
            autocapitalize="off"
            spellcheck={false}
            placeholder={example}
            aria-label={field}
            aria-invalid={!!error}
            aria-describedby={error ? errorId : undefined}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <Button type="submit">Add</Button>
        </form>
      )}
      {error && (
        <p id={errorId} class="field-error" role="alert">
          {error}
        </p>
      )}
    </>
  );
}
