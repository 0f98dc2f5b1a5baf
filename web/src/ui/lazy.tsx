/** Things that load on first use. Whatever reads one is drawn again when it arrives. */

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { Button } from "./Button";
import { Empty } from "./Empty";
import { Loading } from "./Spinner";

export function onDemand<T>(load: () => Promise<T>) {
  const loaded = signal<T>();
  const failed = signal(false);
  let started = false;

  async function fill() {
    try {
      loaded.value = await load();
    } catch {
      failed.value = true;
    }
  }

  function start() {
    if (!started) void fill();
    started = true;
  }

  return {
    failed,
    start,
    get value(): T | undefined {
      start();
      return loaded.value;
    },
  };
}

export function Waiting({ for: awaited }: { for: ReturnType<typeof onDemand> }) {
  if (!awaited.failed.value) return <Loading />;
  // Only a reload helps: browsers remember a failed import, and a deploy renames the files.
  return (
    <Empty
      title="This did not load"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      Check your connection, then reload the page.
    </Empty>
  );
}

export function lazy<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  const module = onDemand(load);
  function Lazy(props: Props) {
    const Component = module.value?.default;
    return Component ? <Component {...props} /> : <Waiting for={module} />;
  }
  return Object.assign(Lazy, { preload: module.start });
}
