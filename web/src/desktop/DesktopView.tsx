/** The sandbox's screen, with who has control and the way to take it or hand it back. */

import { Hand, Maximize2, Undo2 } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Conversation } from "../conversation/conversation";
import { Loaded } from "../panel/useLoad";
import { Button, IconButton } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Empty } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { Screen } from "./Screen";
import { type Desktop, useDesktop } from "./useDesktop";
import "./desktop.css";

type Props = { conversation: Conversation; browser: boolean };

export default function DesktopView({ conversation, browser }: Props) {
  const { path, mine, watching, starting, load, start, takeOver, handBack } =
    useDesktop(conversation);
  const { busy, error, run, onSubmit } = useAttempt();
  const view = useRef<HTMLDivElement>(null);
  const name = browser ? "browser" : "desktop";

  const off = (
    <Empty
      title={`The ${name} is not running`}
      action={
        <Button busy={busy} onClick={() => run(() => start(browser))}>
          Start the {name}
        </Button>
      }
    >
      It starts when the agent opens a page.
      {browser
        ? " Start it yourself to sign in to a site first."
        : " It shows the sandbox's whole screen."}
    </Empty>
  );
  const on = ({ controller, page }: Desktop) => (
    <>
      <div class="panel-bar">
        <span class="desktop-title truncate" title={browser ? page?.url : undefined}>
          {browser ? page?.title || "No page" : "The whole screen"}
          {browser && <span class="muted"> {page?.url}</span>}
        </span>
        {document.fullscreenEnabled && (
          <IconButton
            small
            icon={Maximize2}
            label="Full screen"
            onClick={() =>
              document.fullscreenElement
                ? document.exitFullscreen()
                : view.current?.requestFullscreen()
            }
          />
        )}
        <Button
          small
          variant={mine ? "primary" : "secondary"}
          icon={mine ? Undo2 : Hand}
          disabled={!!controller && !mine}
          onClick={onSubmit(mine ? handBack : takeOver)}
        >
          {mine ? "Hand back" : "Take over"}
        </Button>
      </div>
      <p class="desktop-status" role="status" data-taken={!!controller}>
        {controller
          ? `${mine ? "You have" : `${controller.name} has`} control. The agent cannot use the browser.`
          : "The agent has control. You are watching."}
      </p>
      {watching && <Screen path={path} mine={mine} />}
    </>
  );
  const draw = (state: Desktop) => {
    if (state.problem) return <Missing {...state} name={name} />;
    if (browser ? state.page || state.controller : state.running) return on(state);
    return starting ? <Starting name={name} /> : off;
  };
  return (
    <div ref={view} class="desktop">
      {error && <Notice tone="error">{error}</Notice>}
      <Loaded load={load}>{draw}</Loaded>
    </div>
  );
}

function Starting({ name }: { name: string }) {
  return (
    <p class="desktop-starting muted" role="status">
      <Spinner /> Starting the {name}…
    </p>
  );
}

function Missing({ problem, fix, name }: Desktop & { name: string }) {
  const command = (
    <div class="desktop-fix">
      <code>{fix}</code>
      <CopyButton text={fix} label="Copy the command" />
    </div>
  );
  return (
    <Empty title={`The ${name} is not installed`} action={command}>
      {problem} On Debian:
    </Empty>
  );
}
