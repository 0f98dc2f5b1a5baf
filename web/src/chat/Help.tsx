/** Lists the composer's commands and keys. */

import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Usage } from "./Palette";
import { COMMANDS } from "./slash/commands";
import { helpOpen } from "./slash/help";
import { MODIFIER } from "./submit";
import "./help.css";

const KEYS = {
  "Shift+Enter": "Break the line",
  [`${MODIFIER}+Enter`]: "Steer your running turn",
  "Alt+Enter": "Queue, where Enter steers",
  Esc: "Stop the turn",
  "Shift+↑ or ↓": "Move a row of Up next",
};

export default function Help() {
  const onClose = () => {
    helpOpen.value = false;
  };
  const close = (
    <form method="dialog">
      <Button type="submit">Close</Button>
    </form>
  );
  return (
    <Dialog title="Commands and keys" onClose={onClose} actions={close}>
      <dl class="help">
        {COMMANDS.map((command) => (
          <div key={command.name}>
            <dt>
              <Usage command={command} />
            </dt>
            <dd>{command.summary}</dd>
          </div>
        ))}
      </dl>
      <dl class="help">
        {Object.entries(KEYS).map(([keys, effect]) => (
          <div key={keys}>
            <dt class="usage">{keys}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
