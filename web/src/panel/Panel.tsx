/** The third area, beside the chat: a row of tabs, or a detail with a way back to them. */

import { ArrowLeft, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { IconButton } from "../ui/Button";
import { isSpareEscape } from "../ui/keys";
import { useWindowEvent } from "../ui/useWindowEvent";
import { Resizer, width } from "./Resizer";
import { closePanel, goBack, opener, panelOf, showTab } from "./state";
import { TABS } from "./tabs";
import "./panel.css";

type Props = { conversation: Conversation };

export default function Panel({ conversation }: Props) {
  const { status, tab, details } = panelOf(conversation);
  const detail = details.value.at(-1);
  const View = TABS.find((each) => each.name === tab.value)?.View;
  const area = useFocusInside(status.value === "open", detail?.key);

  const closeOnEscape = (event: KeyboardEvent) => {
    if (!isSpareEscape(event)) return;
    event.preventDefault();
    closePanel(conversation);
  };
  // During a run, an Esc from outside the panel is Stop.
  useWindowEvent("keydown", (event) => conversation.run.value || closeOnEscape(event));

  return (
    <aside
      ref={area}
      class="panel"
      style={{ "--width": `${width.value}px` }}
      aria-label="Side panel"
      tabIndex={-1}
      onKeyDown={closeOnEscape}
    >
      <Resizer />
      <header class="panel-head">
        {detail ? (
          <>
            <IconButton icon={ArrowLeft} label="Back" onClick={() => goBack(conversation)} />
            <h2 class="truncate" title={detail.title}>
              {detail.title}
            </h2>
          </>
        ) : (
          <Tabs conversation={conversation} />
        )}
        <IconButton
          class="panel-close"
          icon={X}
          label="Close panel"
          onClick={() => closePanel(conversation)}
        />
      </header>
      <div class="panel-body" key={detail?.key ?? tab.value}>
        {detail ? detail.content : View && <View conversation={conversation} />}
      </div>
    </aside>
  );
}

function Tabs({ conversation }: Props) {
  const { tab } = panelOf(conversation);
  return (
    <nav class="panel-tabs" aria-label="Panel tabs">
      {TABS.map(({ name, label, icon: Icon }) => (
        <button
          key={name}
          type="button"
          title={label}
          aria-current={name === tab.value}
          onClick={() => showTab(conversation, name)}
        >
          <Icon />
          {label}
        </button>
      ))}
    </nav>
  );
}

/** Moves the focus into a panel that was asked for, and gives it back when that closes. */
function useFocusInside(asked: boolean, view?: string) {
  const area = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const focused = document.activeElement;
    // A panel that comes back with its conversation leaves the composer alone.
    if (!asked || area.current?.contains(focused) || focused?.matches("textarea")) return;
    area.current?.focus();
  }, [asked, view]);
  useLayoutEffect(() => {
    const restore = () => {
      const back = opener?.isConnected
        ? opener
        : document.querySelector<HTMLElement>(".panel-button");
      if (document.activeElement === document.body) back?.focus({ preventScroll: true });
    };
    return () => void requestAnimationFrame(restore);
  }, []);
  return area;
}
