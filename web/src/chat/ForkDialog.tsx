/** Asks whether a fork should wait for the running commands or stop them. */

import { cancelFork, forkWhen, heldFork } from "../conversation/forks";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

const PROGRESS = {
  wait: "Waiting for it to finish. The new task opens by itself.",
  stop: "Stopping it. The new task opens by itself.",
};
const QUESTION =
  "The new task gets a copy of the files, which the command may still be changing. " +
  "Wait for it to finish, or stop the turn and all background tasks?";

export function ForkDialog() {
  if (!heldFork.value) return null;
  const { source, choice } = heldFork.value;
  const actions = (
    <>
      <Button variant="ghost" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
        Cancel
      </Button>
      <Button busy={choice === "stop"} onClick={() => forkWhen(source, "stop")}>
        Stop it
      </Button>
      <Button
        variant="primary"
        autofocus
        busy={choice === "wait"}
        disabled={!!choice}
        onClick={() => forkWhen(source, "wait")}
      >
        Wait
      </Button>
    </>
  );
  return (
    <Dialog title="A command is still running" onClose={cancelFork} actions={actions}>
      <p class="muted" role="status">
        {choice ? PROGRESS[choice] : QUESTION}
      </p>
    </Dialog>
  );
}
