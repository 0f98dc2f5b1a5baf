/** Edits the ordered list of providers that serve a model. */

import { ArrowUp, Plus, X } from "lucide-preact";
import { IconButton } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { providerById, providers } from "./state";
import type { Route } from "./types";

type Props = { name: string; routes: Route[]; onChange: (routes: Route[]) => void };

export function Routes({ name, routes, onChange }: Props) {
  const others = providers.value.filter(({ id }) => !routes.some((route) => route.provider === id));
  const without = (route: Route) => routes.filter((each) => each !== route);
  const raise = (route: Route, index: number) => {
    const rest = without(route);
    onChange([...rest.slice(0, index - 1), route, ...rest.slice(index - 1)]);
  };
  const rename = (route: Route, to: string) =>
    onChange(routes.map((each) => (each === route ? { ...route, name: to } : each)));

  return (
    <fieldset class="field models-routes">
      <legend>Providers, and their ids for it</legend>
      {routes.map((route, index) => {
        const provider = providerById(route.provider)?.name;
        return (
          <div key={route.provider} class="models-route">
            <span class="truncate">
              <span class="muted">{index + 1}.</span> {provider}
            </span>
            <input
              class="input"
              aria-label={`Model id at ${provider}`}
              required
              spellcheck={false}
              value={route.name}
              onInput={(event) => rename(route, event.currentTarget.value)}
            />
            <IconButton
              small
              icon={ArrowUp}
              label={`Try ${provider} sooner`}
              disabled={!index}
              onClick={() => raise(route, index)}
            />
            <IconButton
              small
              icon={X}
              label={`Stop using ${provider}`}
              disabled={routes.length < 2}
              onClick={() => onChange(without(route))}
            />
          </div>
        );
      })}
      <p class="field-hint">A turn moves to the next when one is exhausted or switched off.</p>
      {others.length > 0 && (
        <Menu
          label="Providers"
          trigger={{ variant: "secondary", small: true, icon: Plus, children: "Add a fallback" }}
        >
          {others.map((provider) => (
            <MenuItem
              key={provider.id}
              onSelect={() => onChange([...routes, { provider: provider.id, name }])}
            >
              {provider.name}
            </MenuItem>
          ))}
        </Menu>
      )}
    </fieldset>
  );
}
