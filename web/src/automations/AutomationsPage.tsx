/** This person's automations in a workspace, or the one that the address names. */

import { ArrowLeft, CalendarClock, Plus, Webhook } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas, Workspace } from "../api/types";
import { navigate, query } from "../router";
import { SecretDialog } from "../settings/dialogs";
import { Row, Rows } from "../settings/parts";
import { useList } from "../settings/useList";
import { TopBar } from "../sidebar/TopBar";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Badge } from "../ui/Notice";
import { Page } from "../ui/Page";
import { toastError } from "../ui/Toasts";
import { More } from "../ui/usePages";
import { AutomationDialog, type Saved } from "./AutomationDialog";
import { Details } from "./Details";
import { Outcome } from "./Outcome";
import { type Automation, inWords, moment } from "./schedule";
import "./automations.css";

const POLL_MS = 4000;

function addressOf({ workspace, id }: Automation): string {
  return `/automations/${workspace}?id=${id}`;
}

export default function AutomationsPage({ workspace }: { workspace: Workspace }) {
  const list = useList<Automation>(`automations/?workspace=${workspace.id}`);
  const [editing, setEditing] = useState<Automation | "new" | null>(null);
  const [secret, setSecret] = useState<string | null>(null);
  const shown = list.items.find(({ id }) => id === query.value.get("id"));
  useEffect(() => {
    const timer = setInterval(() => document.hidden || list.reload(), POLL_MS);
    return () => clearInterval(timer);
  }, []);

  async function makeSecret({ id }: Automation): Promise<void> {
    setSecret((await api.post<Schemas["AutomationSecret"]>(`automations/${id}/secret/`)).secret);
  }

  function onSaved(saved: Saved): void {
    if (saved.secret) setSecret(saved.secret);
    else if (saved.webhook_url && !saved.has_secret) makeSecret(saved).catch(toastError);
    list.reload();
    navigate(addressOf(saved));
  }

  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      New automation
    </Button>
  );
  return (
    <>
      <TopBar title={shown?.name ?? "Automations"}>
        {shown && (
          <a class="button ghost small" href={`/automations/${workspace.id}`}>
            <ArrowLeft />
            All automations
          </a>
        )}
      </TopBar>
      {shown ? (
        <Details
          key={shown.id}
          automation={shown}
          reload={list.reload}
          onEdit={() => setEditing(shown)}
          onSecret={() => makeSecret(shown)}
        />
      ) : (
        <Page
          title="Automations"
          description="Prompts that are sent as you, on a schedule or by another service."
          actions={add}
        >
          {list.items.length > 0 && (
            <Rows label="Automations">
              {list.items.map((each) => (
                <Item key={each.id} automation={each} />
              ))}
            </Rows>
          )}
          {list.loaded && !list.items.length && (
            <Empty title="No automations yet">
              Have the agent write a report each morning, or look into each new ticket.
            </Empty>
          )}
          <More list={list} label="Show more" />
        </Page>
      )}
      {editing && (
        <AutomationDialog
          workspace={workspace}
          automation={editing === "new" ? undefined : editing}
          onSaved={onSaved}
          onClose={() => setEditing(null)}
        />
      )}
      {secret && !editing && (
        <SecretDialog
          title="The webhook’s secret"
          secret={secret}
          copy="Copy secret"
          onClose={() => setSecret(null)}
        >
          Give it to the service that will call this automation. It will not be shown again.
        </SecretDialog>
      )}
    </>
  );
}

function Item({ automation }: { automation: Automation }) {
  const { name, paused, last, next_times, time_zone, webhook_url } = automation;
  const title = (
    <>
      <a class="automation-link" href={addressOf(automation)}>
        {name}
      </a>
      {paused && <Badge>Paused</Badge>}
    </>
  );
  const next = next_times[0] ? `\nNext: ${moment(next_times[0], time_zone)}` : "";
  const hint = <span class="automation-lines">{inWords(automation) + next}</span>;
  return (
    <Row mark={webhook_url ? <Webhook /> : <CalendarClock />} title={title} hint={hint}>
      {last && <Outcome firing={last} />}
    </Row>
  );
}
