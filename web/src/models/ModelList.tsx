/** The site's models, each with the providers that serve it. */

import { Ellipsis, Pencil, Star, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { Menu, MenuItem } from "../ui/Menu";
import { Badge } from "../ui/Notice";
import { optimistically } from "../ui/optimistic";
import { tokens } from "./format";
import { Mark } from "./Mark";
import { ModelDialog } from "./ModelDialog";
import { RemoveDialog } from "./RemoveDialog";
import { providerById, reload, siteModels } from "./state";
import type { SiteModel } from "./types";

export function ModelList() {
  return (
    <ul class="card models-list" aria-label="Models">
      {siteModels.value.map((model) => (
        <ModelRow key={model.id} model={model} />
      ))}
    </ul>
  );
}

function makeDefault({ id }: SiteModel): void {
  const changed = siteModels.value.map((model) => ({ ...model, default: model.id === id }));
  void optimistically(siteModels, changed, () =>
    api.patch(`site/models/${id}/`, { default: true }).then(reload),
  );
}

function ModelRow({ model }: { model: SiteModel }) {
  const [dialog, setDialog] = useState<"edit" | "remove" | null>(null);
  const close = () => setDialog(null);
  const serving = model.routes.flatMap((route) => providerById(route.provider) ?? []);
  const [first] = serving;
  const more = { icon: Ellipsis, class: "icon", "aria-label": `Actions for ${model.label}` };

  return (
    <li class="models-row">
      <Mark of={first?.local ? "local" : (first?.preset ?? "")} />
      <span class="models-text">
        <strong>
          {model.label}
          {model.default && <Badge tone="accent">Default</Badge>}
          {!serving.some(({ enabled }) => enabled) && <Badge tone="warning">Unavailable</Badge>}
        </strong>
        <small>
          {tokens(model.window)} · {serving.map(({ name }) => name).join(", then ")}
        </small>
      </span>
      <Menu label={model.label} placement="bottom-end" trigger={more}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("edit")}>
          Edit
        </MenuItem>
        {!model.default && (
          <MenuItem icon={Star} onSelect={() => makeDefault(model)}>
            Make default
          </MenuItem>
        )}
        {!(first?.local && serving.length === 1) && (
          <MenuItem icon={Trash2} onSelect={() => setDialog("remove")}>
            Remove
          </MenuItem>
        )}
      </Menu>
      {dialog === "edit" && <ModelDialog model={model} onClose={close} />}
      {dialog === "remove" && (
        <RemoveDialog name={model.label} path={`site/models/${model.id}/`} onClose={close}>
          Conversations that use it keep their history, and go on with the default model.
        </RemoveDialog>
      )}
    </li>
  );
}
