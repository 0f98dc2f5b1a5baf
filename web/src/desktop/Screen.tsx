/** The live picture, drawn by noVNC. The server decides whose input counts. */

import RFB from "@novnc/novnc";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ROOT } from "../api/client";
import { Button } from "../ui/Button";
import { isKey } from "../ui/keys";
import { Loading } from "../ui/Spinner";

const RETRY_MS = 1500;
/** A phone has no other way to press these. */
const KEYS = { Backspace: 0xff08, Tab: 0xff09, Enter: 0xff0d };
const SHIFTS = [0xffe1, 0xffe2];
const UNICODE_KEYS = 0x1000000;

type Props = { path: string; mine: boolean };

export function Screen({ path, mine }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const [vnc, setVnc] = useState<RFB | null>(null);
  const [round, setRound] = useState(0);

  useEffect(() => {
    const address = `${location.origin.replace("http", "ws")}${ROOT}${path}screen/`;
    const link = new RFB(area.current as HTMLElement, address);
    Object.assign(link, { viewOnly: true, scaleViewport: true, background: "none" });
    const listening = new AbortController();
    let retry = 0;
    const drop = () => {
      setVnc(null);
      retry = window.setTimeout(() => setRound(round + 1), RETRY_MS);
    };
    link.addEventListener("connect", () => setVnc(link), listening);
    link.addEventListener("disconnect", drop, listening);
    return () => {
      listening.abort();
      if (retry) clearTimeout(retry);
      else link.disconnect();
    };
  }, [path, round]);

  // Before the buttons show as enabled, or a quick press would be dropped.
  useLayoutEffect(() => {
    const canvas = area.current?.querySelector("canvas");
    if (!vnc || !canvas) return;
    vnc.viewOnly = !mine;
    canvas.tabIndex = mine ? 0 : -1;
    canvas.role = mine ? "application" : "img";
    canvas.ariaLabel = `The sandbox's screen${mine ? ". Shift+Escape leaves it" : ""}`;
    if (mine) vnc.focus();
  }, [vnc, mine]);

  // Every other key, Tab too, is for the screen.
  const leave = (event: KeyboardEvent) => {
    if (!(mine && event.shiftKey && isKey(event, "Escape"))) return;
    event.preventDefault();
    event.stopPropagation();
    for (const shift of SHIFTS) vnc?.sendKey(shift, null, false); // It is let go elsewhere.
    field.current?.focus();
  };

  const send = (event: Event) => {
    event.preventDefault();
    const input = field.current as HTMLInputElement;
    const codes = [...input.value].map((character) => character.codePointAt(0) as number);
    for (const code of codes) vnc?.sendKey(code < 256 ? code : UNICODE_KEYS + code, null);
    if (!codes.length) vnc?.sendKey(KEYS.Enter, null);
    input.value = "";
  };

  return (
    <>
      <div class="desktop-stage" data-mine={mine}>
        <div ref={area} class="desktop-screen" onKeyDownCapture={leave} />
        {!vnc && (
          <div class="desktop-waiting">
            <Loading />
            {round > 1 && <p class="muted">Reconnecting… The picture needs WebSockets.</p>}
          </div>
        )}
      </div>
      {mine && (
        <form class="desktop-keys" onSubmit={send}>
          <input
            ref={field}
            class="input"
            aria-label="Text to type on the screen"
            placeholder="Paste or write text to type there"
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            maxLength={2000}
          />
          <Button type="submit" disabled={!vnc}>
            Type
          </Button>
          <div class="desktop-presses">
            {Object.entries(KEYS).map(([name, code]) => (
              <Button key={name} small disabled={!vnc} onClick={() => vnc?.sendKey(code, null)}>
                {name}
              </Button>
            ))}
            <p class="muted">Shift+Esc leaves the screen.</p>
          </div>
        </form>
      )}
    </>
  );
}
