/** Says whose turn it is with the project's folder. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas, State } from "../api/types";

type Props = { use: Schemas["FolderUse"] };

export function WaitingForFolder({ use: { writer, ahead } }: Props) {
  if (!writer) return <span>Waiting for the project’s files</span>;
  return (
    <span class="folder-line">
      Waiting for <Writer key={writer.conversation} {...writer} /> to finish changing the project’s
      files{ahead > 1 && ` · ${ahead - 1} more ahead`}
    </span>
  );
}

export function OthersWaiting({ use: { behind }, doing }: Props & { doing: string }) {
  const who = behind === 1 ? "Another conversation is" : `${behind} conversations are`;
  return (
    <span class="folder-line">
      {doing} {who} waiting to change the project’s files
    </span>
  );
}

/** The title is asked for apart, so that only those who may see the conversation learn it. */
function Writer({ conversation, person }: Schemas["Writer"]) {
  const [title, setTitle] = useState("");
  useEffect(() => {
    api.get<State>(`conversations/${conversation}/`).then(
      (state) => setTitle(state.title || "Untitled"),
      () => setTitle(""),
    );
  }, [conversation]);
  return title ? <a href={`/c/${conversation}`}>{title}</a> : `${person}’s conversation`;
}
