/** One import: its progress, and then its counts and problems. */

import { api } from "../api/client";
import { counted } from "../changes/Tally";
import { sizeInWords } from "../panel/viewer/kinds";
import { ago, inFull } from "../time";
import { Button } from "../ui/Button";
import { Badge, Notice, type Tone } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { type Import, isUnderWay } from "./imports";

const SOURCES = { cubeplex: "CubePlex", chatgpt: "ChatGPT", open_webui: "Open WebUI" };
const STATUSES: Record<Import["status"], [string, Tone?]> = {
  uploading: ["Uploading", "accent"],
  queued: ["Waiting", "accent"],
  reading: ["Importing", "accent"],
  completed: ["Done", "success"],
  stopped: ["Stopped"],
  failed: ["Failed", "error"],
};

type Props = { job: Import; elsewhere: boolean; onChange: () => void };

export function Report({ job, elsewhere, onChange }: Props) {
  const { id, source, size, status, progress, created_at } = job;
  const { busy, error, run } = useAttempt();
  const [label, tone] = STATUSES[status];
  const stop = () =>
    run(async () => {
      await api.post(`imports/${id}/stop/`);
      document.getElementById("import-choose")?.focus();
      onChange();
    });
  return (
    <li class="import">
      <header>
        <strong>{source ? `${SOURCES[source]} export` : "File"}</strong>
        <span class="muted">
          {sizeInWords(size)} ·{" "}
          <time dateTime={created_at} title={inFull(created_at)}>
            {ago(created_at)}
          </time>
        </span>
        <span role="status">
          <Badge tone={status === "completed" && job.failed ? "warning" : tone}>{label}</Badge>
        </span>
      </header>
      {isUnderWay(job) && (
        <div class="import-progress">
          <progress class="progress" aria-label={label} value={progress} />
          <span class="muted">{Math.floor(progress * 100)}%</span>
          <Button small busy={busy} onClick={stop}>
            Stop
          </Button>
        </div>
      )}
      {elsewhere && <p>This tab is not sending it. If no other is, choose the file again.</p>}
      {source && <p>{countsOf(job)}</p>}
      {job.error && <p class="import-error">{job.error}</p>}
      {source && job.problems.length > 0 && <Problems job={job} />}
      {error && <Notice tone="error">{error}</Notice>}
    </li>
  );
}

function countsOf({ added, skipped, failed, left_out }: Import): string {
  const counts = [
    `${counted(added, "conversation")} added`,
    skipped && `${skipped.toLocaleString("en")} already here`,
    failed && `${failed.toLocaleString("en")} could not be read`,
    left_out && `${counted(left_out, "message")} on side branches left out`,
  ];
  return counts.filter(Boolean).join(" · ");
}

function Problems({ job: { problems, failed } }: { job: Import }) {
  return (
    <ul class="import-problems" aria-label="Conversations that could not be read" tabIndex={0}>
      {problems.map(({ title, cause }, index) => (
        <li key={index}>
          <strong dir="auto">{title || "Untitled"}</strong>
          <span class="muted">{cause}</span>
        </li>
      ))}
      {failed > problems.length && (
        <li class="muted">And {(failed - problems.length).toLocaleString("en")} more.</li>
      )}
    </ul>
  );
}
