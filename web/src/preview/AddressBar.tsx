/** Reload, the address as the sandbox knows it, the other ports, and the way to a new tab. */

import { ChevronDown, ExternalLink, RotateCw } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { type Place, placeIn } from "./place";
import type { Port } from "./ports";

type Props = { place: Place; ports: Port[]; url?: string; visit: (to: Place) => void };

export function AddressBar({ place, ports, url, visit }: Props) {
  const [draft, setDraft] = useState<{ text: string; refused?: boolean }>();
  const shown = draft?.text ?? `localhost:${place.port}${place.path}`;
  const submit = (event: Event) => {
    event.preventDefault();
    const to = placeIn(shown, place.port);
    setDraft(to ? undefined : { text: shown, refused: true });
    if (to) visit(to);
  };
  const revert = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !draft) return;
    event.preventDefault();
    setDraft(undefined);
  };
  return (
    <>
      <div class="preview-bar">
        <IconButton small icon={RotateCw} label="Reload" onClick={() => visit(place)} />
        <form onSubmit={submit}>
          <input
            class="input"
            aria-label="Address"
            aria-invalid={!!draft?.refused}
            inputMode="url"
            autocapitalize="off"
            autocomplete="off"
            spellcheck={false}
            value={shown}
            onInput={(event) => setDraft({ text: event.currentTarget.value })}
            onKeyDown={revert}
            onBlur={() => document.hasFocus() && setDraft(undefined)}
          />
        </form>
        {ports.some(({ port }) => port !== place.port) && (
          <Menu
            label="Ports"
            placement="bottom-end"
            trigger={{
              small: true,
              class: "icon",
              icon: ChevronDown,
              "aria-label": "Ports",
              title: "Ports",
            }}
          >
            {ports.map(({ port, program }) => (
              <MenuItem
                key={port}
                hint={program}
                checked={port === place.port}
                onSelect={() => visit({ port, path: "/" })}
              >
                localhost:{port}
              </MenuItem>
            ))}
          </Menu>
        )}
        {url && (
          <a
            class="button ghost small icon"
            href={url}
            target="_blank"
            rel="noopener noreferrer"
            title="Open in a new tab"
            aria-label="Open in a new tab"
          >
            <ExternalLink />
          </a>
        )}
      </div>
      {draft?.refused && (
        <p class="preview-refusal field-error" role="alert">
          Preview shows only the sandbox. Give a path, or an address such as localhost:3000.
        </p>
      )}
    </>
  );
}
