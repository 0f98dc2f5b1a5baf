/** What settings pages are made of: titled groups of rows, and the controls in a row. */

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { useAttempt } from "../ui/useAttempt";
import "./parts.css";

type Children = { children?: ComponentChildren };

export function Section({ title, children }: Children & { title: string }) {
  const id = useId();
  return (
    <section class="settings-section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

export function Rows({ label, children }: Children & { label?: string }) {
  return (
    <ul class="card settings-rows" aria-label={label}>
      {children}
    </ul>
  );
}

type RowProps = Children & {
  title: ComponentChildren;
  hint?: ComponentChildren;
  mark?: ComponentChildren;
};

export function Row({ title, hint, mark, children }: RowProps) {
  return (
    <li>
      {mark}
      <span class="settings-text">
        <strong>{title}</strong>
        {hint && <small>{hint}</small>}
      </span>
      {children && <div class="settings-controls">{children}</div>}
    </li>
  );
}

type SwitchProps = { title: string; hint: string; on?: boolean; onFlip: (on: boolean) => void };

export function SwitchRow({ title, hint, on, onFlip }: SwitchProps) {
  return (
    <Row title={title} hint={hint}>
      <button
        type="button"
        role="switch"
        class="switch"
        aria-label={title}
        aria-checked={!!on}
        onClick={() => onFlip(!on)}
      />
    </Row>
  );
}

type SelectProps = Children & {
  label: string;
  value?: string;
  disabled?: boolean;
  onValue: (value: string) => void;
};

export function Select({ label, onValue, ...rest }: SelectProps) {
  return (
    <select
      class="input"
      aria-label={label}
      onChange={(event) => onValue(event.currentTarget.value)}
      {...rest}
    />
  );
}

type NameProps = { hint: string; name: string; save: (name: string) => Promise<unknown> };

export function NameRow({ hint, name, save }: NameProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const { error, onSubmit } = useAttempt();
  const submit = onSubmit(async () => {
    await save(typed ?? name);
    setTyped((now) => (now === typed ? null : now));
  });
  const failure = error && (
    <span class="field-error" role="alert">
      {error}
    </span>
  );
  return (
    <Row title="Name" hint={failure || hint}>
      <form onSubmit={submit}>
        <input
          class="input"
          aria-label="Name"
          aria-invalid={!!error}
          required
          maxLength={100}
          value={typed ?? name}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Button type="submit" disabled={(typed ?? name) === name}>
          Save
        </Button>
      </form>
    </Row>
  );
}
