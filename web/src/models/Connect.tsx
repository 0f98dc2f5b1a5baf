/** The guide's second step: an address and a key, checked by asking for the model list. */

import { useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { dropIfUnused, reload } from "./state";
import type { Offer, Preset, Provider } from "./types";

type Props = {
  preset: Preset;
  typed?: string;
  onConnected: (provider: Provider, offers: Offer[]) => void;
};

export function Connect({ preset, typed, onConnected }: Props) {
  const [address, setAddress] = useState(typed ?? preset.base_url);
  const [key, setKey] = useState("");
  const { busy, error, onSubmit } = useAttempt();
  const offered = preset.key_found && address === preset.base_url;

  async function connect() {
    const provider = await api.post<Provider>("site/providers/", {
      preset: preset.id,
      base_url: address,
      api_key: key,
      key_from_environment: offered && !key,
    });
    try {
      const offers = await api.all<Offer>(`site/providers/${provider.id}/offers/`);
      await reload();
      onConnected(provider, offers);
    } catch (failure) {
      await dropIfUnused(provider);
      throw failure;
    }
  }

  const addressField = (
    <TextField
      label="Address"
      value={address}
      onValue={setAddress}
      required
      autofocus={!preset.hosted}
      inputMode="url"
      spellcheck={false}
      placeholder="https://models.example.com/v1"
      hint={
        preset.hosted ? "Change it only for a proxy or another region." : "It usually ends in /v1."
      }
    />
  );
  return (
    <form class="card guide-form" onSubmit={onSubmit(connect)}>
      {offered && (
        <Notice tone="success">
          This server has a key in <code>{preset.key_variable}</code>.
        </Notice>
      )}
      {!preset.hosted && addressField}
      <TextField
        label="API key"
        type="password"
        autocomplete="off"
        value={key}
        onValue={setKey}
        required={preset.hosted && !offered && address === preset.base_url}
        autofocus={preset.hosted}
        placeholder={offered ? "Leave empty to use that key" : ""}
        hint={
          preset.hosted ? <KeyLink page={preset.key_page} /> : "Only if the server asks for one."
        }
      />
      {preset.hosted && addressField}
      {error && <Notice tone="error">{error}</Notice>}
      <Button type="submit" variant="primary" busy={busy}>
        {offered && !key ? "Connect with that key" : "Connect"}
      </Button>
    </form>
  );
}

function KeyLink({ page }: { page: string }) {
  return (
    <>
      Make one at{" "}
      <a href={page} target="_blank" rel="noreferrer">
        {new URL(page).host}
      </a>
      .
    </>
  );
}
