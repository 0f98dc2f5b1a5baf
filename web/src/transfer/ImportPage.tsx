/** Settings, Import: takes a file, and lists the person's imports into the open workspace. */

import { Upload } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Page as Results } from "../api/client";
import { workspace } from "../conversation/open";
import { Loaded, useLoad } from "../panel/useLoad";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { busy, type Import, isUnderWay, refusal, send, sending } from "./imports";
import { Report } from "./Report";
import "./transfer.css";

const POLL_MS = 700;
const SOURCES = {
  ChatGPT: "Settings, Data controls, Export data. Choose the zip as it came.",
  "Open WebUI": "Export all chats in Settings, or download one as JSON.",
  CubePlex: "Export as JSON, in a conversation's menu.",
};

export default function ImportPage() {
  const open = workspace.value;
  const description = open && `Bring conversations into ${open.name}. Only you will see them.`;
  return (
    <Page key={open?.id} title="Import" description={description}>
      {open && <Imports workspace={open.id} />}
    </Page>
  );
}

function Imports({ workspace }: { workspace: string }) {
  const mine = sending.value;
  const load = useLoad(
    () => api.get<Results<Import>>(`imports/?workspace=${workspace}`),
    [mine?.id, busy.value],
  );
  const jobs = load.value?.results ?? [];
  useEffect(() => {
    if (!load.error && !jobs.some(isUnderWay)) return;
    const timer = setTimeout(load.again, load.error ? POLL_MS * 5 : POLL_MS);
    return () => clearTimeout(timer);
  }, [load.value, load.error]);

  const reading = jobs.some((job) => isUnderWay(job) && job.status !== "uploading");
  return (
    <>
      <Chooser taken={busy.value || reading} onFile={(file) => send(workspace, file)} />
      {refusal.value && <Notice tone="error">{refusal.value}</Notice>}
      <section class="imports" aria-labelledby="imports-title">
        <h2 id="imports-title">Recent imports</h2>
        <Loaded load={load}>
          {() =>
            jobs.length ? (
              <ul class="card">
                {jobs.map((job) => (
                  <Report
                    key={job.id}
                    job={job.id === mine?.id && job.status === "uploading" ? mine : job}
                    elsewhere={job.status === "uploading" && !busy.value}
                    onChange={load.again}
                  />
                ))}
              </ul>
            ) : (
              <p class="muted">Nothing has been imported in the last 30 days.</p>
            )
          }
        </Loaded>
      </section>
    </>
  );
}

function Chooser({ taken, onFile }: { taken: boolean; onFile: (file: File) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const take = (file?: File) => file && !taken && onFile(file);
  const hover = (is: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(is && !taken);
    if (event.type === "drop") take(event.dataTransfer?.files[0]);
  };
  return (
    <section
      class="import-chooser card"
      aria-label="Choose an export"
      data-over={over}
      onDragOver={hover(true)}
      onDragLeave={hover(false)}
      onDrop={hover(false)}
    >
      <dl>
        {Object.entries(SOURCES).map(([name, how]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="muted">{how}</dd>
          </div>
        ))}
      </dl>
      <footer>
        {/* Never disabled, so that it keeps the focus. */}
        <Button
          id="import-choose"
          variant="primary"
          icon={Upload}
          aria-disabled={taken}
          onClick={() => taken || input.current?.click()}
        >
          Choose a file
        </Button>
        <p class="muted">JSON or zip, up to 4 GB. Attachments come only as names.</p>
      </footer>
      <input
        ref={input}
        type="file"
        accept=".json,.jsonl,.ndjson,.zip"
        hidden
        onChange={({ currentTarget }) => {
          take(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
    </section>
  );
}
