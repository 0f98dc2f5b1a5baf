/** Fetches something about a conversation's tasks, and again whenever one starts, stops or ends. */

import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { ApiError, api } from "../api/client";
import type { Conversation } from "../conversation/conversation";

const POLL_MS = 1000;

export type Fetched<T> = { value?: T; error?: unknown; retry: () => void };

/** With `live`, it is also fetched every second. What was fetched stays while a fetch fails. */
export function useFetched<T>(conversation: Conversation, path: string, live = false): Fetched<T> {
  const counts = useComputed(() => {
    const tasks = conversation.head.value?.tasks;
    return `${tasks?.total} ${tasks?.unfinished} ${tasks?.stopping}`;
  }).value;
  const [tries, setTries] = useState(0);
  const [held, setHeld] = useState<{ value?: T; error?: unknown }>({});

  useEffect(() => {
    let wanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function load() {
      try {
        const value = await api.get<T>(path);
        if (wanted) setHeld({ value });
      } catch (error) {
        if (wanted) setHeld(({ value }) => ({ value, error }));
        if (!(error instanceof ApiError && error.passing)) return;
      }
      if (wanted && live) timer = setTimeout(load, POLL_MS);
    }
    void load();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, live, counts, tries]);

  return { ...held, retry: () => setTries(tries + 1) };
}
