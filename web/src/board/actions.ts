/** Changes a conversation's status or assignee. A new status shows at once. */

import { signal } from "@preact/signals";
import { ApiError, api } from "../api/client";
import type { Row, State } from "../api/types";
import { attempt } from "../conversation/commands";
import { expectChange } from "../conversation/connection";
import { putRow } from "../sidebar/rows";
import { toastError } from "../ui/Toasts";
import { LOOKS, type Status } from "./statuses";

/** Moves that the server has yet to answer. */
const underWay = signal<Record<string, Status | undefined>>({});
/** They go one at a time, so that quick key presses arrive in order. */
let line: Promise<unknown> = Promise.resolve();

export const statusOf = (row: Row): Status => underWay.value[row.id] ?? row.status;

async function edit(id: string, fields: object): Promise<void> {
  putRow(await api.patch<State>(`conversations/${id}/`, fields));
  expectChange();
}

export async function move(row: Row, status: Status): Promise<void> {
  const { id } = row;
  if (status === statusOf(row)) return;
  underWay.value = { ...underWay.value, [id]: status };
  line = line
    .then(() => edit(id, { status }))
    .catch(async (error) => {
      if (!(error instanceof ApiError && error.code === "unconfirmed_loss")) throw error;
      const { ask } = await import("../tidying/Confirm");
      ask({
        title: `Move to ${LOOKS[status].label}?`,
        text: error.message,
        verb: "Move",
        act: () => edit(id, { status, confirm_loss: true }),
      });
    })
    .catch(toastError);
  await line;
  if (underWay.value[id] === status) underWay.value = { ...underWay.value, [id]: undefined };
}

export function assign({ id }: Row, assignee: string): Promise<boolean> {
  return attempt(() => edit(id, { assignee }));
}
