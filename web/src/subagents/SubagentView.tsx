/** A subagent's own conversation, which people can read but not write in. */

import type { Signal } from "@preact/signals";
import { Bot } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { api, type Page } from "../api/client";
import type { Entry, Schemas } from "../api/types";
import { attempt } from "../conversation/commands";
import { Conversation } from "../conversation/conversation";
import { onPhone } from "../panel/state";
import { StopButton } from "../tasks/StopButton";
import { Unfetched } from "../tasks/Unfetched";
import { ApprovalCard } from "../timeline/ApprovalCard";
import { Bubble } from "../timeline/Bubble";
import { Summary } from "../timeline/Dividers";
import { Fold } from "../timeline/Fold";
import { Message } from "../timeline/Message";
import { Reply } from "../timeline/Reply";
import { CallSummary, Details } from "../timeline/Tool";
import { Button } from "../ui/Button";
import { Doing, Facts, labelOf, StateIcon, stateOf } from "./Standing";
import { pathOf, type Subagent, stopSubagent, useSubagents } from "./subagents";

const POLL_MS = 700; // Streaming text is saved every second, and raises no event.
const NEAR_END = 32;

type Props = { parent: Conversation; number: number };

export default function SubagentView({ parent, number }: Props) {
  const subagent = useSubagents(parent).value?.find((each) => each.number === number);
  const path = pathOf(parent, number);
  const { own, ...fetched } = useOwnConversation(path, subagent);
  const entries = own.entries.between(1, Infinity);
  const first = entries[0]?.peek().number ?? 1;
  // On a phone this view covers the main conversation, where its approvals are.
  const cards = (onPhone.value && parent.run.value?.cards) || [];
  const earlier = () =>
    attempt(async () => {
      own.entries.fill((await api.get<Page<Entry>>(`${path}entries/?before=${first}`)).results);
    });
  return (
    <div class="agent-view">
      {subagent && <Head subagent={subagent} stop={() => stopSubagent(parent, number)} />}
      <section
        {...useFollowing(own.head.value)}
        class="agent-timeline"
        aria-label="The subagent’s timeline"
        tabIndex={0}
      >
        <Unfetched of={{ value: own.head.value, ...fetched }} />
        {first > 1 && (
          <Button small onClick={earlier}>
            Show earlier
          </Button>
        )}
        {entries.map((source) => (
          <Item key={source.peek().number} source={source} own={own} />
        ))}
        {cards
          .filter((card) => card.subagent?.number === number)
          .map((card) => (
            <div key={card.id} class="entry" data-kind="tool">
              <ApprovalCard card={card} icon={Bot} />
            </div>
          ))}
        {own.head.value?.queue.map(({ id, text }) => (
          <div key={id} class="entry" data-kind="message">
            <Bubble text={text} />
            <p class="delivery">It will read this before its next step</p>
          </div>
        ))}
      </section>
    </div>
  );
}

function Head({ subagent, stop }: { subagent: Subagent; stop: () => void }) {
  return (
    <header class="agent-head">
      <StateIcon state={stateOf(subagent)} />
      <span class="agent-text">
        <strong role="status">{labelOf(subagent)}</strong>
        <Facts subagent={subagent} />
        {(subagent.quiet || subagent.ended_at) && <Doing subagent={subagent} />}
      </span>
      {!subagent.ended_at && (
        <StopButton busy={subagent.status === "stopping"} stop={stop}>
          Stop subagent
        </StopButton>
      )}
    </header>
  );
}

function Item({ source, own }: { source: Signal<Entry>; own: Conversation }) {
  const entry = source.value;
  const view = !entry.superseded && viewOf(entry, own);
  return view ? (
    <div class="entry" data-kind={entry.kind}>
      {view}
    </div>
  ) : null;
}

function viewOf(entry: Entry, conversation: Conversation) {
  const { kind, number, status, blocks } = entry;
  const [call, result] = blocks;
  if (kind === "message") return <Message entry={entry} conversation={conversation} />;
  if (kind === "summary") return <Summary entry={entry} conversation={conversation} />;
  if (kind === "reply") {
    const said = { ...entry, blocks: blocks.filter(({ type }) => type !== "call") };
    return <Reply entry={said} conversation={conversation} />;
  }
  if (kind === "tool" && call) {
    const head = <CallSummary call={call} status={status} />;
    return (
      <Fold head={head} open={conversation.kept(`fold/${number}`, false)}>
        <Details call={call} result={result} />
      </Fold>
    );
  }
  if (kind !== "outcome" || status === "completed") return null;
  return <p class="agent-ending">{entry.error ? `Failed: ${entry.error.message}` : "Stopped"}</p>;
}

/** Fetches what has changed: over and over while the subagent works, and once when it ends. */
function useOwnConversation(path: string, subagent?: Subagent) {
  const own = useMemo(() => new Conversation(null), [path]);
  const [error, setError] = useState<unknown>();
  const [tries, setTries] = useState(0);
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    async function load() {
      try {
        const since = own.seq === null ? "" : `?since=${own.seq}`;
        own.apply((await api.get<Schemas["SubagentDetail"]>(path + since)).conversation);
        setError(undefined);
      } catch (failure) {
        setError(failure);
      }
      if (wanted && own.run.peek()) timer = window.setTimeout(load, POLL_MS);
    }
    void load();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [own, subagent?.started_at, subagent?.ended_at, tries]);
  return { own, error, retry: () => setTries(tries + 1) };
}

/** Keeps the end in view until the reader scrolls up. */
function useFollowing(content: unknown) {
  const ref = useRef<HTMLElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) ref.current?.scrollTo(0, ref.current.scrollHeight);
  }, [content]);
  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }) => {
    following.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;
  };
  return { ref, onScroll };
}
