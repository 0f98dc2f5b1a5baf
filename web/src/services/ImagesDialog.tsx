/** Sets image generation up, or edits it. */

import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { FormDialog } from "../settings/dialogs";
import { TextField } from "../ui/Field";
import { AddressField, KeyField } from "./fields";

type Images = Schemas["ImageService"];
type Props = { saved: Signal<Images | null>; onClose: () => void };

const PRICE = { type: "number", min: 0, step: "any" } as const;

export function ImagesDialog({ saved, onClose }: Props) {
  const before = saved.value;
  const [key, setKey] = useState("");
  const [model, setModel] = useState(before?.model ?? "");
  const [address, setAddress] = useState(before?.base_url ?? "");
  const [input, setInput] = useState(String(before?.input_price ?? ""));
  const [output, setOutput] = useState(String(before?.output_price ?? ""));

  const save = async () => {
    saved.value = await api.put<Images>("site/services/images/", {
      enabled: before?.enabled,
      base_url: address,
      api_key: key || undefined,
      model: model.trim() || undefined,
      input_price: input ? Number(input) : null,
      output_price: output ? Number(output) : null,
    });
  };
  return (
    <FormDialog title="Image generation" verb="Save" submit={save} onClose={onClose}>
      <KeyField kept={!!before?.has_key} value={key} onValue={setKey} />
      <TextField
        label="Model"
        placeholder="gpt-image-2.5-flare"
        spellcheck={false}
        value={model}
        onValue={setModel}
      />
      <AddressField usual="https://api.openai.com/v1" value={address} onValue={setAddress} />
      <div class="service-prices">
        <TextField label="Input price" {...PRICE} value={input} onValue={setInput} />
        <TextField label="Output price" {...PRICE} value={output} onValue={setOutput} />
        <p class="field-hint">US dollars a million tokens. Empty means the published price.</p>
      </div>
    </FormDialog>
  );
}
