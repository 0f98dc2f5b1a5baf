/** Edits a model: its label, window, prices, what it reads and providers. */

import { useId, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import { Routes } from "./Routes";
import { reload } from "./state";
import type { SiteModel } from "./types";

export function ModelDialog({ model, onClose }: { model: SiteModel; onClose: () => void }) {
  const form = useId();
  const [label, setLabel] = useState(model.label);
  const [routes, setRoutes] = useState(model.routes);
  const [figures, setFigures] = useState({
    window: String(model.window),
    input_price: String(model.input_price ?? ""),
    cached_price: String(model.cached_price ?? ""),
    output_price: String(model.output_price ?? ""),
  });
  const [reads, setReads] = useState({
    reads_images: model.reads_images,
    reads_pdfs: model.reads_pdfs,
  });
  const { busy, error, onSubmit } = useAttempt();

  const figure = (name: keyof typeof figures) =>
    ({
      type: "number",
      min: 0,
      step: "any",
      value: figures[name],
      onValue: (value: string) => setFigures({ ...figures, [name]: value }),
    }) as const;

  const tick = (name: keyof typeof reads) =>
    ({
      type: "checkbox",
      checked: reads[name],
      onChange: () => setReads({ ...reads, [name]: !reads[name] }),
    }) as const;

  async function save() {
    const numbers = Object.entries(figures).map(([name, text]) => [
      name,
      text ? Number(text) : null,
    ]);
    await api.patch(`site/models/${model.id}/`, {
      label,
      routes,
      ...reads,
      ...Object.fromEntries(numbers),
    });
    await reload();
    onClose();
  }

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" busy={busy}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={`Edit ${model.label}`} onClose={onClose} actions={actions}>
      <form id={form} class="models-form" onSubmit={onSubmit(save)}>
        <div class="models-columns">
          <TextField label="Label" value={label} onValue={setLabel} required />
          <TextField label="Window, in tokens" {...figure("window")} step={1} required />
        </div>
        <div class="field">
          <div class="models-columns">
            <TextField label="Input price" {...figure("input_price")} />
            <TextField label="Cached price" {...figure("cached_price")} />
            <TextField label="Output price" {...figure("output_price")} />
          </div>
          <p class="field-hint">US dollars a million tokens. Empty means the published price.</p>
        </div>
        <div class="field">
          <div class="models-columns">
            <label class="models-reads">
              <input {...tick("reads_images")} /> Reads images
            </label>
            <label class="models-reads">
              <input {...tick("reads_pdfs")} /> Reads PDFs
            </label>
          </div>
          <p class="field-hint">A model that does not read PDFs is sent their text.</p>
        </div>
        <Routes name={model.name} routes={routes} onChange={setRoutes} />
        {error && <Notice tone="error">{error}</Notice>}
      </form>
    </Dialog>
  );
}
