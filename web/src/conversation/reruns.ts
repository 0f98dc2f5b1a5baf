/** Replaces the last message with an edited one, and runs it again. */

import { api, newKey, persist } from "../api/client";
import { expectChange } from "./connection";
import type { Conversation } from "./conversation";

/** Throws the server's refusal, so that the editor can keep the text and show why. */
export async function rerun(
  { id, choices }: Conversation,
  entry: number,
  text: string,
  skills: string[],
) {
  const { model, effort } = choices.value;
  const key = newKey();
  await persist(() =>
    api.post(`conversations/${id.value}/rerun/`, { entry, text, skills, model, effort }, key),
  );
  expectChange();
}
