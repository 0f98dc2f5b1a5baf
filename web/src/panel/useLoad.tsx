/** Loads something for a view, and draws its loading and failed states. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { explain } from "../api/client";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Spinner";

type Load<T> = { value?: T; error?: unknown; again: () => void };

/** Loads again when `inputs` change, and keeps the last value on show meanwhile. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[]): Load<T> {
  const [result, setResult] = useState<Omit<Load<T>, "again">>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let latest = true;
    load().then(
      (value) => latest && setResult({ value }),
      (error) => latest && setResult({ error }),
    );
    return () => {
      latest = false;
    };
  }, [...inputs, round]);
  return { ...result, again: () => setRound(round + 1) };
}

type Props<T> = { load: Load<T>; children: (value: T) => ComponentChildren };

export function Loaded<T>({ load: { value, error, again }, children }: Props<T>) {
  if (!error) return value === undefined ? <Loading /> : children(value);
  return (
    <Empty title="This did not load" action={<Button onClick={again}>Try again</Button>}>
      {explain(error)}
    </Empty>
  );
}
