/** The list of commands and skills that a leading `/` opens over the composer, which keeps the focus. */

import { useLayoutEffect, useState } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { isKey } from "../ui/keys";
import { type Command, loadSkills, matching, runCommand } from "./slash/commands";

const optionId = ({ name }: Command) => `palette-${name}`;

export function usePalette(conversation: Conversation) {
  const { draft, edit } = conversation;
  const query = edit.value ? undefined : draft.value.match(/^[/$](\S*)$/)?.[1];
  // A selection or a dismissal holds only for the text that it was made on.
  const [state, setState] = useState({ query, index: 0, dismissed: false });
  if (state.query !== query) setState({ query, index: 0, dismissed: false });
  const { index, dismissed } = state.query === query ? state : { index: 0, dismissed: false };
  const commands = query === undefined || dismissed ? [] : matching(conversation, query);
  const active = commands[index] ?? commands[0];

  const opened = query !== undefined;
  useLayoutEffect(() => {
    if (opened) void loadSkills();
  }, [opened]);
  useLayoutEffect(() => {
    if (active) document.getElementById(optionId(active))?.scrollIntoView({ block: "nearest" });
  }, [active]);

  /** Returns whether the key was the palette's. */
  function takes(event: KeyboardEvent): boolean {
    if (!active || event.shiftKey || !isKey(event, event.key)) return false;
    const step = { ArrowDown: 1, ArrowUp: commands.length - 1 }[event.key];
    if (step) setState({ query, dismissed, index: (index + step) % commands.length });
    else if (event.key === "Escape") setState({ query, index, dismissed: true });
    else if (event.key === "Tab" && active.argument) draft.value = `/${active.name} `;
    else if (event.key === "Tab" || event.key === "Enter") runCommand(conversation, active);
    else return false;
    event.preventDefault();
    return true;
  }

  const list = active && (
    <div id="palette" class="palette" role="listbox" aria-label="Commands and skills">
      {commands.map((command) => (
        <button
          key={command.name}
          id={optionId(command)}
          type="button"
          class="menu-item"
          role="option"
          tabIndex={-1}
          aria-selected={command === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => runCommand(conversation, command)}
        >
          <Usage command={command} />
          <span class="truncate">{command.summary}</span>
          {command.skill && <span class="badge">Skill</span>}
        </button>
      ))}
    </div>
  );
  const fieldProps = active && {
    "aria-controls": "palette",
    "aria-autocomplete": "list" as const,
    "aria-activedescendant": optionId(active),
  };
  return { list, fieldProps, takes };
}

export function Usage({ command: { name, argument } }: { command: Command }) {
  return (
    <span class="usage">
      /{name} {argument && <small>[{argument}]</small>}
    </span>
  );
}
