/** The site's providers. `?provider=ID`, as linked from a failed turn, opens that one. */

import { Ellipsis, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import { navigate } from "../router";
import { Menu, MenuItem } from "../ui/Menu";
import { optimistically } from "../ui/optimistic";
import { count } from "./format";
import { Mark } from "./Mark";
import { ProviderDialog } from "./ProviderDialog";
import { RemoveDialog } from "./RemoveDialog";
import { providers, reload, servedBy } from "./state";
import type { Provider } from "./types";

type Props = { onAddModels: (provider: Provider) => void };

export function ProviderList({ onAddModels }: Props) {
  const listed = providers.value.filter((provider) => !provider.local);
  if (!listed.length) return null;
  return (
    <section class="models-section">
      <h2>Providers</h2>
      <ul class="card models-list" aria-label="Providers">
        {listed.map((provider) => (
          <ProviderRow key={provider.id} provider={provider} onAddModels={onAddModels} />
        ))}
      </ul>
    </section>
  );
}

function flip({ id, enabled }: Provider): void {
  const change = { enabled: !enabled };
  const changed = providers.value.map((each) => (each.id === id ? { ...each, ...change } : each));
  void optimistically(providers, changed, () =>
    api.patch(`site/providers/${id}/`, change).then(reload),
  );
}

function ProviderRow({ provider, onAddModels }: Props & { provider: Provider }) {
  const linked = new URLSearchParams(location.search).get("provider") === provider.id;
  const [dialog, setDialog] = useState<"edit" | "remove" | null>(linked ? "edit" : null);
  const close = () => {
    navigate(location.pathname, { replace: true });
    setDialog(null);
  };
  const served = servedBy(provider);
  const lost = served.filter(({ routes }) => routes.length === 1).map(({ label }) => label);
  const more = { icon: Ellipsis, class: "icon", "aria-label": `Actions for ${provider.name}` };

  return (
    <li class="models-row">
      <Mark of={provider.preset} />
      <span class="models-text">
        <strong>{provider.name}</strong>
        <small>
          {count(served.length, "model")} · {provider.base_url}
        </small>
      </span>
      <button
        type="button"
        role="switch"
        class="switch"
        aria-label={`Use ${provider.name}`}
        aria-checked={provider.enabled}
        onClick={() => flip(provider)}
      />
      <Menu label={provider.name} placement="bottom-end" trigger={more}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("edit")}>
          Edit and test
        </MenuItem>
        <MenuItem icon={Plus} onSelect={() => onAddModels(provider)}>
          Add its models
        </MenuItem>
        <MenuItem icon={Trash2} onSelect={() => setDialog("remove")}>
          Remove
        </MenuItem>
      </Menu>
      {dialog === "edit" && <ProviderDialog provider={provider} onClose={close} />}
      {dialog === "remove" && (
        <RemoveDialog name={provider.name} path={`site/providers/${provider.id}/`} onClose={close}>
          {lost.length
            ? `No other provider serves ${new Intl.ListFormat("en").format(lost)}, which will go too.`
            : "No model depends on it alone."}
        </RemoveDialog>
      )}
    </li>
  );
}
