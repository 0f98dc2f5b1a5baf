/** One automation: what it sends, when it fires next, and its history. */

import { Pause, Pencil, Play, Trash2, Zap } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, type Page as ListPage } from "../api/client";
import { PERMISSION_MODES } from "../chat/permissions";
import { findProject } from "../projects/projects";
import { navigate } from "../router";
import { FormDialog } from "../settings/dialogs";
import { Row, Rows, Section } from "../settings/parts";
import { Button, IconButton } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { toastError } from "../ui/Toasts";
import { useAttempt } from "../ui/useAttempt";
import { More, usePages } from "../ui/usePages";
import { Outcome } from "./Outcome";
import { type Automation, type Firing, inWords, moment } from "./schedule";

const CAUSES = { schedule: "On schedule", webhook: "By webhook", manual: "By hand" };

type Props = {
  automation: Automation;
  reload: () => void;
  onEdit: () => void;
  onSecret: () => Promise<void>;
};

export function Details({ automation, reload, onEdit, onSecret }: Props) {
  const { id, name, paused, webhook_url, next_times, time_zone, workspace } = automation;
  const [asking, setAsking] = useState<"delete" | "secret" | null>(null);
  const { busy, error, run } = useAttempt();
  const path = `automations/${id}/`;
  const runNow = () => busy || run(() => api.post(`${path}run/`).finally(reload));
  const flip = () => api.patch(path, { paused: !paused }).then(reload, toastError);
  const next = next_times.map((time) => moment(time, time_zone)).join("\n");
  const none = paused ? "Nothing, until you resume it." : "Its time has passed.";

  async function remove(): Promise<void> {
    await api.delete(path);
    reload();
    navigate(`/automations/${workspace}`);
  }
  return (
    <Page title={name} description={`${paused ? "Paused · " : ""}${inWords(automation)}`}>
      <div class="automation-actions">
        <Button variant="primary" icon={Zap} onClick={runNow}>
          Run now
        </Button>
        <Button icon={paused ? Play : Pause} onClick={flip}>
          {paused ? "Resume" : "Pause"}
        </Button>
        <Button icon={Pencil} onClick={onEdit}>
          Edit
        </Button>
        <IconButton icon={Trash2} label="Delete" onClick={() => setAsking("delete")} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <Rows label="Settings">
        <Row title="Prompt" hint={<span class="automation-lines">{automation.prompt}</span>} />
        <Row title="Goes to" hint={<Destination automation={automation} />} />
        {webhook_url ? (
          <>
            <Row title="Webhook address" hint={webhook_url}>
              <CopyButton text={webhook_url} label="Copy address" />
            </Row>
            <Row title="Secret" hint="Each request must be signed with it, as a Standard Webhook.">
              <Button small onClick={() => setAsking("secret")}>
                New secret
              </Button>
            </Row>
          </>
        ) : (
          <Row title="Next" hint={<span class="automation-lines">{next || none}</span>} />
        )}
      </Rows>
      <History automation={automation} />
      {asking === "delete" && (
        <FormDialog
          title={`Delete ${name}?`}
          verb="Delete"
          danger
          submit={remove}
          onClose={() => setAsking(null)}
        >
          <p class="muted">It stops firing, and its history goes. Its conversations stay.</p>
        </FormDialog>
      )}
      {asking === "secret" && (
        <FormDialog
          title="Make a new secret?"
          verb="Make secret"
          submit={onSecret}
          onClose={() => setAsking(null)}
        >
          <p class="muted">Whatever signs with the old one stops working at once.</p>
        </FormDialog>
      )}
    </Page>
  );
}

function Destination({ automation }: { automation: Automation }) {
  const { conversation, project, permissions } = automation;
  const mode = PERMISSION_MODES.find(({ value }) => value === permissions)?.label;
  const place = project ? ` in ${findProject(project)?.name ?? "a project that is gone"}` : "";
  return (
    <>
      {conversation ? (
        <a href={`/c/${conversation}`}>The same conversation</a>
      ) : (
        "A new conversation"
      )}
      {place} each time, in {mode} mode.
    </>
  );
}

function History({ automation }: { automation: Automation }) {
  const { id, time_zone } = automation;
  const [revision, setRevision] = useState(automation);
  const list = usePages<ListPage<Firing>>(`automations/${id}/firings/`, revision);
  // Loading it again would take away the older pages that the person asked for.
  useEffect(() => {
    if (list.pages.length < 2 || automation.last?.id !== revision.last?.id) setRevision(automation);
  }, [automation]);
  const firings = list.pages.flatMap((page) => page.results);
  return (
    <Section title="History">
      {list.pages.length > 0 && (
        <Rows label="History">
          {firings.map((firing) => {
            const when = moment(firing.created_at, time_zone);
            const link = firing.title !== null && <a href={`/c/${firing.conversation}`}>{when}</a>;
            const hint = [CAUSES[firing.cause], firing.reason].filter(Boolean).join(" · ");
            return (
              <Row key={firing.id} title={link || when} hint={hint}>
                <Outcome firing={firing} />
              </Row>
            );
          })}
          {!firings.length && <li class="muted">It has not fired yet.</li>}
        </Rows>
      )}
      <More list={list} label="Show older" />
    </Section>
  );
}
