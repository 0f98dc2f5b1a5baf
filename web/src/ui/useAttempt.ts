/** Tracks a call that a person started: whether it is under way, and why it failed. */

import { useState } from "preact/hooks";
import { explain } from "../api/client";

export function useAttempt() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");

  async function run(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError("");
    try {
      await work();
    } catch (thrown) {
      setError(explain(thrown));
    } finally {
      setBusy(false);
    }
  }

  const onSubmit = (work: () => Promise<unknown>) => (event: Event) => {
    event.preventDefault();
    if (!busy) void run(work);
  };

  return { busy, error, run, onSubmit };
}
