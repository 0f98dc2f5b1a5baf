/** The app that runs in the sandbox, or what stands in its place. */

import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { ApiError, api, explain } from "../api/client";
import type { Schemas } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { showTab } from "../panel/state";
import { useLoad } from "../panel/useLoad";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Loading, Spinner } from "../ui/Spinner";
import { AddressBar } from "./AddressBar";
import { Frame } from "./Frame";
import { previewedAddress } from "./page";
import { type Place, placeIn } from "./place";
import { addressOf, type Port, watchPorts } from "./ports";
import "./preview.css";

type Props = { conversation: Conversation };

export function PreviewTab({ conversation }: Props) {
  return conversation.id.value ? <Watched conversation={conversation} /> : <NoApp />;
}

function Watched({ conversation }: Props) {
  const [ports, setPorts] = useState<Port[]>();
  const [error, setError] = useState<unknown>();
  const busy = useComputed(() => !!conversation.head.value?.tasks.unfinished).value;
  const address = previewedAddress(conversation);
  const place = placeIn(address.value);
  useEffect(() => {
    let before: Port[] = [];
    const found = (now: Port[]) => {
      // An app that was started again may have taken another port.
      const fresh = now.find(({ port }) => !has(before, port));
      if (fresh && !has(now, placeIn(address.peek())?.port)) address.value = addressOf(fresh.port);
      before = now;
      setPorts(now);
    };
    return watchPorts(conversation, found, setError);
  }, [conversation]);

  if (!ports)
    return error ? <Empty title="This did not load">{explain(error)}</Empty> : <Loading />;
  if (!place) return busy ? <Starting conversation={conversation} /> : <NoApp />;
  return <App conversation={conversation} place={place} ports={ports} />;
}

function has(ports: Port[], wanted?: number): boolean {
  return ports.some(({ port }) => port === wanted);
}

function App({ conversation, place, ports }: Props & { place: Place; ports: Port[] }) {
  const address = previewedAddress(conversation);
  const { port, path } = place;
  const [round, setRound] = useState(0);
  const load = useLoad(() => reach(conversation, port, round), [port, round]);
  const origin = load.value?.port === port ? load.value.origin : undefined;
  const visit = (to: Place) => {
    address.value = addressOf(to.port, to.path);
    setRound(round + 1);
  };
  const moved = (to: string) => {
    address.value = addressOf(port, to);
  };
  return (
    <>
      <AddressBar place={place} ports={ports} url={origin && origin + path} visit={visit} />
      {load.error ? (
        <Empty title="Preview cannot open" action={<Button onClick={load.again}>Try again</Button>}>
          {explain(load.error)}
        </Empty>
      ) : !has(ports, port) ? (
        <Empty title="The app is not running" action={<ShowTasks conversation={conversation} />}>
          Nothing listens on port {port}. Ask the agent to start the app, and it will show here.
        </Empty>
      ) : origin ? (
        <Frame key={`${origin} ${load.value?.round}`} origin={origin} path={path} moved={moved} />
      ) : (
        <Loading />
      )}
    </>
  );
}

/** A frame never says that it failed, so this tries the address first. */
async function reach(conversation: Conversation, port: number, round: number) {
  const path = `conversations/${conversation.id.value}/previews/`;
  const { origin, hostname } = new URL(
    (await api.post<Schemas["PreviewAddress"]>(path, { port })).url,
  );
  try {
    await fetch(`${origin}/.cubeplex/address.js`, { mode: "no-cors", cache: "no-store" });
  } catch {
    const names = hostname.replace(/^\w+/, "*");
    const advice = names.endsWith(".localhost")
      ? "Use Chrome, Edge or Firefox, and let these names bypass any proxy."
      : "Whoever runs the server can check their DNS record, certificate and proxy.";
    throw new ApiError("network", `This browser cannot reach ${names}. ${advice}`, 0);
  }
  return { origin, port, round };
}

function NoApp() {
  return (
    <Empty title="No app is running">
      Ask the agent to build or start a web app. It shows here as soon as it is up.
    </Empty>
  );
}

function Starting({ conversation }: Props) {
  return (
    <div class="preview-starting" role="status">
      <Spinner />
      <Empty title="Waiting for an app" action={<ShowTasks conversation={conversation} />}>
        A task is running. Any web app that it starts will show here.
      </Empty>
    </div>
  );
}

function ShowTasks({ conversation }: Props) {
  if (!conversation.head.value?.tasks.total) return null;
  return <Button onClick={() => showTab(conversation, "tasks")}>Show tasks</Button>;
}
