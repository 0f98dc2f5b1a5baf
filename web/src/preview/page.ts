/** The address that Preview shows, which travels with every message. */

import type { Conversation } from "../conversation/conversation";

/** As the sandbox knows it, such as `http://localhost:5173/about`. Empty until Preview sets it. */
export function previewedAddress(conversation: Conversation) {
  return conversation.kept("preview/address", "");
}

export function previewed(conversation: Conversation): string | undefined {
  return previewedAddress(conversation).value || undefined;
}
