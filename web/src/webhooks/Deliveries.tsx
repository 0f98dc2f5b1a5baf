/** A webhook's log: each delivery with its tries and what was sent. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { useList } from "../settings/useList";
import { ago, inFull } from "../time";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Notice";
import { toastError } from "../ui/Toasts";
import { More } from "../ui/usePages";
import { type Delivery, STATUSES } from "./events";

const FIRST_LOOK_MS = 600;
const WHILE_DUE_MS = 5000;
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

type Props = { path: string; onChange: () => void };

export function Deliveries({ path, onChange }: Props) {
  const list = useList<Delivery>(path);
  return (
    <>
      {list.loaded && (
        <ul class="webhook-log" aria-label="Deliveries">
          {list.items.map((each) => (
            <Item key={each.id} first={each} path={`${path}${each.id}/`} onChange={onChange} />
          ))}
          {!list.items.length && <li class="muted">Nothing has been sent yet.</li>}
        </ul>
      )}
      <More list={list} label="Older deliveries" />
    </>
  );
}

/** Follows a pending delivery, more and more slowly while nothing happens to it. */
function useFollowed(first: Delivery, path: string, onChange: () => void) {
  const [{ delivery, wait }, setHeld] = useState({ delivery: first, wait: FIRST_LOOK_MS });
  useEffect(() => {
    if (!delivery.due_at) return;
    const untilDue = Date.parse(delivery.due_at) - Date.now();
    async function look() {
      const fresh = await api.get<Delivery>(path).catch(() => ({ ...delivery }));
      setHeld({ delivery: fresh, wait: wait * 2 });
      if (fresh.status !== delivery.status) onChange();
    }
    const timer = setTimeout(look, Math.min(wait, Math.max(untilDue, WHILE_DUE_MS)));
    return () => clearTimeout(timer);
  }, [delivery]);
  return [
    delivery,
    (fresh: Delivery) => setHeld({ delivery: fresh, wait: FIRST_LOOK_MS }),
  ] as const;
}

function Item({ first, path, onChange }: Props & { first: Delivery }) {
  const [{ id, event, status, log, due_at, created_at, body }, set] = useFollowed(
    first,
    path,
    onChange,
  );
  const redeliver = () => api.post<Delivery>(`${path}redeliver/`).then(set, toastError);
  const problem = status !== "delivered" && log.at(-1)?.error;
  return (
    <li>
      <details>
        <summary>
          <code>{event}</code>
          <Badge tone={STATUSES[status].tone}>
            {status === "pending" && problem ? "Retrying" : STATUSES[status].label}
          </Badge>
          <time title={inFull(created_at)}>{ago(created_at)}</time>
          {problem && <small>{problem}</small>}
        </summary>
        <ol>
          {log.map((each) => (
            <li key={each.at}>
              <time>{clock.format(new Date(each.at))}</time>{" "}
              {each.error || `Answered ${each.status} in ${each.milliseconds} ms.`}
            </li>
          ))}
          {due_at && (
            <li>
              <time>{clock.format(new Date(due_at))}</time> Next try.
            </li>
          )}
        </ol>
        <p>
          <code>webhook-id: {id}</code>
        </p>
        <pre>{JSON.stringify(JSON.parse(body), null, 2)}</pre>
        <Button small onClick={redeliver}>
          Redeliver
        </Button>
      </details>
    </li>
  );
}
