/** Labelled form fields, each with an optional hint or error below. */

import type {
  ComponentChildren,
  InputHTMLAttributes,
  SelectHTMLAttributes,
  TextareaHTMLAttributes,
} from "preact";
import { useId } from "preact/hooks";

type FieldProps = {
  label: string;
  hint?: ComponentChildren;
  error?: string;
  value: string;
  onValue: (value: string) => void;
};

function Field({
  id,
  label,
  hint,
  error,
  children,
}: Pick<FieldProps, "label" | "hint" | "error"> & { id: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children}
      {(error || hint) && (
        <p id={`${id}-note`} class={error ? "field-error" : "field-hint"}>
          {error || hint}
        </p>
      )}
    </div>
  );
}

function describe(id: string, hint: ComponentChildren, error?: string) {
  return {
    id,
    class: "input",
    "aria-invalid": !!error,
    "aria-describedby": error || hint ? `${id}-note` : undefined,
  };
}

export function TextField({
  label,
  hint,
  error,
  onValue,
  ...rest
}: FieldProps & InputHTMLAttributes) {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint} error={error}>
      <input
        {...describe(id, hint, error)}
        {...rest}
        onInput={(event) => onValue(event.currentTarget.value)}
      />
    </Field>
  );
}

export function LongTextField({
  label,
  hint,
  error,
  onValue,
  ...rest
}: FieldProps & TextareaHTMLAttributes) {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint} error={error}>
      <textarea
        rows={3}
        {...describe(id, hint, error)}
        {...rest}
        onInput={(event) => onValue(event.currentTarget.value)}
      />
    </Field>
  );
}

/** Its children are `<option>`s. */
export function SelectField({
  label,
  hint,
  error,
  onValue,
  ...rest
}: FieldProps & SelectHTMLAttributes) {
  const id = useId();
  return (
    <Field id={id} label={label} hint={hint} error={error}>
      <select
        {...describe(id, hint, error)}
        {...rest}
        onChange={(event) => onValue(event.currentTarget.value)}
      />
    </Field>
  );
}
