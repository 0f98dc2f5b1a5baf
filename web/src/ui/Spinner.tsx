/** Signs of waiting: a spinner, a loading line and a progress bar. */

export function Spinner() {
  return <span class="spinner" aria-hidden="true" />;
}

/** Fades in late, so that a quick load shows nothing. */
export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <p class="loading" role="status">
      <Spinner />
      {label}
    </p>
  );
}

/** `value` is from 0 to 1. */
export function Progress({ value, label }: { value: number; label: string }) {
  return <progress class="progress" value={value} aria-label={label} />;
}
