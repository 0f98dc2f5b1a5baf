/** Edits a provider's name, address and key, and tests the result. */

import { useId, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { toast } from "../ui/Toasts";
import { useAttempt } from "../ui/useAttempt";
import { reload, servedBy } from "./state";
import type { Provider } from "./types";

export function ProviderDialog({ provider, onClose }: { provider: Provider; onClose: () => void }) {
  const form = useId();
  const [name, setName] = useState(provider.name);
  const [address, setAddress] = useState(provider.base_url);
  const [key, setKey] = useState("");
  const [forget, setForget] = useState(false);
  const { busy, error, onSubmit } = useAttempt();

  async function saveAndTest() {
    const path = `site/providers/${provider.id}/`;
    await api.patch(path, { name, base_url: address, api_key: key || forget ? key : undefined });
    await reload();
    const route = servedBy(provider)[0]?.routes.find((each) => each.provider === provider.id);
    await (route ? api.post(`${path}test/`, { model: route.name }) : api.get(`${path}offers/`));
    toast(`Saved. ${name} answered.`);
    onClose();
  }

  const actions = (
    <>
      <Button onClick={onClose}>Close</Button>
      <Button type="submit" form={form} variant="primary" busy={busy}>
        Save and test
      </Button>
    </>
  );
  return (
    <Dialog title={`Edit ${provider.name}`} onClose={onClose} actions={actions}>
      <form id={form} class="models-form" onSubmit={onSubmit(saveAndTest)}>
        <TextField label="Name" value={name} onValue={setName} required />
        <TextField
          label="Address"
          value={address}
          onValue={setAddress}
          required
          inputMode="url"
          spellcheck={false}
        />
        <TextField
          label="API key"
          type="password"
          autocomplete="off"
          value={key}
          onValue={setKey}
          placeholder={provider.has_key && !forget ? "Leave empty to keep the saved key" : "None"}
        />
        {provider.has_key && !key && (
          <label class="models-check">
            <input type="checkbox" checked={forget} onChange={() => setForget(!forget)} />
            Forget the saved key
          </label>
        )}
        {error && <Notice tone="error">{error}</Notice>}
      </form>
    </Dialog>
  );
}
