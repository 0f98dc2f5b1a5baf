/** Finds the apps that listen in a conversation's sandbox. */

import { api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";

export type Port = Schemas["ListeningPort"];

const EVERY_MS = 1500;

/** Looks again and again while the page is in view, until the result is called. */
export function watchPorts(
  conversation: Conversation,
  found: (ports: Port[]) => void,
  failed?: (error: unknown) => void,
): () => void {
  let watching = true;
  const look = async () => {
    if (!watching) return;
    if (!document.hidden) {
      await api
        .get<Schemas["ListeningPorts"]>(`conversations/${conversation.id.peek()}/ports/`)
        .then(
          ({ ports }) => watching && found(ports),
          (error) => watching && failed?.(error),
        );
    }
    setTimeout(look, EVERY_MS);
  };
  void look();
  return () => {
    watching = false;
  };
}

export function addressOf(port: number, path = "/"): string {
  return `http://localhost:${port}${path}`;
}
