/** A titled part of the page whose rows are loaded from one address. */

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";

type Props<Row> = {
  title: string;
  about: ComponentChildren;
  path: string;
  children: (rows: Signal<Row[]>) => ComponentChildren;
};

export function Section<Row>({ title, about, path, children }: Props<Row>) {
  const id = useId();
  const rows = useSignal<Row[]>([]);
  const [loaded, setLoaded] = useState(false);
  const { error, run } = useAttempt();
  const load = () =>
    run(async () => {
      rows.value = await api.all<Row>(path);
      setLoaded(true);
    });
  useEffect(() => void load(), [path]);

  const retry = (
    <Button small onClick={load}>
      Try again
    </Button>
  );
  return (
    <section class="network-section" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <p class="muted">{about}</p>
      </header>
      {loaded && children(rows)}
      {!loaded && !error && <Loading />}
      {error && (
        <Notice tone="error" actions={retry}>
          {error}
        </Notice>
      )}
    </section>
  );
}
