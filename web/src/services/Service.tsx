/** One service: what it is set to, its switches, and the result of testing it. */

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../settings/dialogs";
import { Row, Rows, Section, SwitchRow } from "../settings/parts";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { optimistically } from "../ui/optimistic";
import { useAttempt } from "../ui/useAttempt";
import "./services.css";

type Saved = { base_url?: string; enabled?: boolean };
type Props<T> = {
  title: string;
  path: string;
  saved: Signal<T | null>;
  name: string;
  about: string;
  /** A new address is tested unasked, so that one that cannot work is not left unnoticed. */
  testsItself?: boolean;
  onEdit: () => void;
  children?: (service: T, change: (fields: Partial<T>) => void) => ComponentChildren;
};

export function Service<T extends Saved>(props: Props<T>) {
  const { title, path, saved, name, about, testsItself, onEdit, children } = props;
  const service = saved.value;
  const [removing, setRemoving] = useState(false);
  const [passed, setPassed] = useState("");
  const { busy, error, run } = useAttempt();

  const test = () =>
    run(async () => {
      setPassed("");
      setPassed((await api.post<Schemas["ServiceTest"]>(`${path}test/`)).message);
    });
  const address = useRef(service?.base_url);
  useEffect(() => {
    const moved = service && service.base_url !== address.current;
    address.current = service?.base_url;
    // A result says nothing about other settings than those that were tested.
    void (moved && testsItself ? test() : run(async () => setPassed("")));
  }, [service]);
  const change = (fields: Partial<Saved>) => {
    const changed = service && { ...service, ...fields };
    void optimistically(saved, changed, () => api.put(path, changed));
  };
  const remove = async () => {
    await api.delete(path);
    saved.value = null;
  };

  return (
    <Section title={title}>
      <p class="muted service-note">{about}</p>
      <div class="service">
        <Rows>
          <Row title={service ? name : "Not set up"} hint={service?.base_url}>
            {service && (
              <Button small busy={busy} onClick={test}>
                Test
              </Button>
            )}
            <Button key="edit" small variant={service ? undefined : "primary"} onClick={onEdit}>
              {service ? "Edit" : "Set up"}
            </Button>
            {service && (
              <Button small variant="ghost" onClick={() => setRemoving(true)}>
                Remove
              </Button>
            )}
          </Row>
          {service && (
            <SwitchRow
              title="Offer it to the agent"
              hint="Switching it off keeps these settings."
              on={service.enabled}
              onFlip={(enabled) => change({ enabled })}
            />
          )}
          {service && children?.(service, change)}
        </Rows>
      </div>
      {passed && <Notice tone="success">{passed}</Notice>}
      {error && <Notice tone="error">{error}</Notice>}
      {removing && (
        <FormDialog
          title={`Remove ${title.toLowerCase()}?`}
          verb="Remove"
          danger
          submit={remove}
          onClose={() => setRemoving(false)}
        >
          <p class="muted">The agent can no longer use it, and its key is forgotten.</p>
        </FormDialog>
      )}
    </Section>
  );
}
