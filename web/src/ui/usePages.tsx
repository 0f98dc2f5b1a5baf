/** Loads a list a page at a time, and draws its end: loading, a failure, or the way to more. */

import { useEffect, useRef, useState } from "preact/hooks";
import { api, explain, nextPath, type Page } from "../api/client";
import { Button } from "./Button";
import { Notice } from "./Notice";
import { Loading } from "./Spinner";

/** A new `revision` loads the list again, and keeps the old one in view meanwhile. */
export function usePages<P extends Page<unknown>>(path: string, revision?: unknown) {
  const [held, setHeld] = useState({ path, pages: [] as P[], error: "", loading: true });
  const asked = useRef(0);
  const pages = held.path === path ? held.pages : [];

  async function load(address: string, earlier: P[]) {
    const turn = ++asked.current;
    setHeld({ path, pages, error: "", loading: true });
    const outcome = await api.get<P>(address).then(
      (page) => ({ pages: [...earlier, page], error: "" }),
      (error) => ({ pages: earlier, error: explain(error) }),
    );
    if (turn === asked.current) setHeld({ path, loading: false, ...outcome });
  }

  useEffect(() => void load(path, []), [path, revision]);
  const last = pages.at(-1);
  const next = last ? nextPath(last) : path;
  return { ...held, pages, more: next ? () => load(next, pages) : null };
}

type Props = { list: ReturnType<typeof usePages>; label: string };

export function More({ list: { pages, error, loading, more }, label }: Props) {
  if (!more) return null;
  const button = (
    <Button small class="more" busy={loading} onClick={more}>
      {error ? "Try again" : label}
    </Button>
  );
  if (error)
    return (
      <Notice tone="error" actions={button}>
        {error}
      </Notice>
    );
  return pages.length ? button : <Loading />;
}
