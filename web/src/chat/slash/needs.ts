/** The conditions that several commands share. */

import type { Command } from "./commands";

export const BEGUN: Command["needs"] = {
  when: "once the conversation has begun",
  met: ({ head }) => !!head.value,
};

export const SENDABLE: Command["needs"] = {
  when: "once the conversation has begun, and not while a turn is stopping",
  met: ({ id, outbox, stopping }) =>
    (!!id.value || outbox.messages.value.length > 0) && !stopping.value,
};
