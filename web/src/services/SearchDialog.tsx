/** Sets web search up, or edits it. */

import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../settings/dialogs";
import { SelectField } from "../ui/Field";
import { AddressField, KeyField } from "./fields";

type Search = Schemas["SearchService"];
type Props = { saved: Signal<Search | null>; onClose: () => void };

export function SearchDialog({ saved, onClose }: Props) {
  const before = saved.value;
  const [kind, setKind] = useState<string>(before?.api ?? "searxng");
  const [address, setAddress] = useState(before?.base_url ?? "");
  const [key, setKey] = useState("");
  const hosted = kind === "tavily";

  const pick = (picked: string) => {
    setKind(picked);
    setAddress((picked === before?.api && before.base_url) || "");
  };
  const save = async () => {
    const fields = { ...before, api: kind, base_url: address, api_key: key || undefined };
    saved.value = await api.put<Search>("site/services/search/", fields);
  };
  return (
    <FormDialog title="Web search" verb="Save" submit={save} onClose={onClose}>
      <SelectField
        label="Service"
        hint={hosted ? undefined : "Its settings.yml must list json under search.formats."}
        value={kind}
        onValue={pick}
      >
        <option value="searxng">SearXNG, which you host</option>
        <option value="tavily">Tavily</option>
      </SelectField>
      {hosted && <KeyField kept={!!before?.has_key} value={key} onValue={setKey} />}
      <AddressField
        usual={hosted ? "https://api.tavily.com" : undefined}
        value={address}
        onValue={setAddress}
      />
    </FormDialog>
  );
}
