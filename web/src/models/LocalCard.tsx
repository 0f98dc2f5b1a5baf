/** The model that this server runs itself: the offer, its progress, and its controls. */

import { ChevronDown, Download } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Badge, Notice } from "../ui/Notice";
import { Progress, Spinner } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { size } from "./format";
import { Mark } from "./Mark";
import { local, refreshLocal, reload, underWay } from "./state";
import type { LocalModel } from "./types";

const POLL_MS = 700;
const PATH = "site/local-model/";

export function LocalCard({ onReady }: { onReady?: (label: string) => void }) {
  const [source, setSource] = useState<string | null>(null);
  const { busy, error, run, onSubmit } = useAttempt();
  const { current, suggestion } = local.value ?? {};
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), [source === null]);
  useProgress(current, onReady);
  if (!suggestion) return null;

  async function start(from: string) {
    local.value = await api.post(PATH, { source: from });
    setSource(null);
  }
  const small = (text: string, work: () => Promise<unknown>) => (
    <Button small disabled={busy} onClick={() => run(work)}>
      {text}
    </Button>
  );
  const active = underWay(current) || current?.status === "ready";
  const offer = `Runs on this server’s CPU · ${size(suggestion.bytes)} · ${suggestion.licence}`;

  return (
    <div class="card local-card">
      <div class="models-row">
        <Mark of="local" />
        <span class="models-text">
          <strong>
            {(current ?? suggestion).label}
            {current?.status === "ready" && <Badge tone="success">Running</Badge>}
            {current?.status === "stopped" && <Badge>Stopped</Badge>}
          </strong>
          <small title={current?.source}>{current?.source ?? offer}</small>
        </span>
        <div class="models-actions">
          {!current && (
            <Button icon={Download} disabled={busy} onClick={() => run(() => start(""))}>
              Download and run
            </Button>
          )}
          {active && small("Stop", () => api.post(`${PATH}stop/`).then(reload))}
          {current && !active && (
            <>
              {small("Remove", () => api.delete(PATH).then(reload))}
              {small(current.error ? "Try again" : "Start", () => start(current.source))}
            </>
          )}
        </div>
      </div>
      {current && underWay(current) && <Working model={current} />}
      {(error || current?.error) && <Notice tone="error">{error || current?.error}</Notice>}
      {source === null ? (
        <button type="button" class="local-other" onClick={() => setSource("")}>
          Use another model, or a file on the server
          <ChevronDown />
        </button>
      ) : (
        <form ref={form} class="local-source" onSubmit={onSubmit(() => start(source))}>
          <TextField
            label="Repo or path"
            hint="A GGUF repo or file on Hugging Face, or a full path on the server."
            placeholder={suggestion.repo}
            value={source}
            onValue={setSource}
            required
            spellcheck={false}
          />
          <Button type="submit" variant="primary" busy={busy}>
            Run
          </Button>
        </form>
      )}
    </div>
  );
}

/** Follows a set-up while it is under way, and tells when it has ended well. */
function useProgress(model: LocalModel | null | undefined, onReady?: (label: string) => void) {
  const working = underWay(model);
  const wasWorking = useRef(working);
  useEffect(() => {
    if (wasWorking.current && model?.status === "ready") onReady?.(model.label);
    wasWorking.current = working;
    if (!working) return;
    // A poll that fails, as while the server restarts, is made up for by the next.
    const timer = setInterval(() => document.hidden || refreshLocal().catch(() => {}), POLL_MS);
    return () => clearInterval(timer);
  }, [working]);
}

function Working({ model: { status, done_bytes, total_bytes } }: { model: LocalModel }) {
  const fraction = status === "loading" ? 1 : done_bytes / (total_bytes || 1);
  const doing = { installing: "Fetching llama.cpp", downloading: "Downloading the model" };
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={box} class="local-progress">
      <Progress value={fraction} label="Setting up the local model" />
      <p role="status">
        <Spinner />
        {doing[status as keyof typeof doing] ?? "Loading the model"}…
      </p>
      {status === "downloading" && total_bytes > 0 && (
        <p>
          {size(done_bytes)} of {size(total_bytes)}
        </p>
      )}
    </div>
  );
}
