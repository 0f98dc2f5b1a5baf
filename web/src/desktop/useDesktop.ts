/** Follows the state of a conversation's desktop, and changes it. */

import { useComputed } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { panelOf } from "../panel/state";
import { me } from "../session";

export type Desktop = Schemas["DesktopState"];

const POLL_MS = 1000;

export function useDesktop(conversation: Conversation) {
  const path = `conversations/${conversation.id.value}/desktop/`;
  const [result, setResult] = useState<{ value?: Desktop; error?: unknown; early?: boolean }>({});
  const acting = useComputed(() =>
    conversation.entries.list.value.some(
      ({ value }) => value.status === "running" && value.blocks[0]?.name === "browser",
    ),
  );
  const [hidden, setHidden] = useState(document.hidden);
  const changes = useRef(0);
  const holder = result.value?.controller;
  const mine = !!holder && holder.id === me.value?.id;
  const holding = useRef(mine);
  holding.current = mine;
  // Someone in control may look elsewhere, for a code or a password, and keep it.
  const watching = mine || !hidden;

  async function look() {
    const [before, early] = [changes.current, acting.peek()];
    try {
      const value = await api.get<Desktop>(path);
      if (before === changes.current) setResult({ value, early });
    } catch (error) {
      setResult(({ value }) => (value ? { value } : { error }));
    }
  }

  async function change(call: Promise<unknown>) {
    const value = (await call) as Desktop;
    changes.current += 1;
    setResult({ value });
  }

  useEffect(() => {
    let timer = 0;
    let live = watching;
    const poll = async () => {
      if (live) await look();
      if (live) timer = window.setTimeout(poll, POLL_MS);
    };
    void poll();
    return () => {
      live = false;
      clearTimeout(timer);
    };
  }, [path, watching]);

  useEffect(() => {
    const notice = () => setHidden(document.hidden);
    document.addEventListener("visibilitychange", notice);
    return () => {
      document.removeEventListener("visibilitychange", notice);
      const closed = panelOf(conversation).status.peek() === "closed";
      // If this is lost, control lapses by itself.
      if (closed && holding.current) api.delete(`${path}control/`).catch(() => {});
    };
  }, [path]);

  return {
    path,
    mine,
    watching,
    /** The agent is at an action, or was when the state was read. */
    starting: acting.value || result.early,
    load: { ...result, again: look },
    start: (browser: boolean) => change(api.post(path, { browser })),
    takeOver: () => change(api.put(`${path}control/`, {})),
    handBack: () => change(api.delete(`${path}control/`)),
  };
}
