/** What a site admin has set up: providers, models and the local model. */

import { batch, signal } from "@preact/signals";
import { api } from "../api/client";
import { refreshModels } from "../session";
import type { LocalModel, LocalState, Preset, Provider, SiteModel } from "./types";

export const presets = signal<Preset[]>([]);
export const providers = signal<Provider[]>([]);
export const siteModels = signal<SiteModel[]>([]);
export const local = signal<LocalState | null>(null);

export async function reload(): Promise<void> {
  // Read first: once it says "ready", the lists below have its model.
  const state = await api.get<LocalState>("site/local-model/");
  const lists = await Promise.all([
    presets.value.length ? presets.value : api.all<Preset>("site/presets/"),
    api.all<Provider>("site/providers/"),
    api.all<SiteModel>("site/models/"),
    refreshModels(),
  ]);
  batch(() => {
    [presets.value, providers.value, siteModels.value] = lists;
    local.value = state;
  });
}

export function underWay(model?: LocalModel | null): boolean {
  return ["installing", "downloading", "loading"].includes(model?.status ?? "");
}

export async function refreshLocal(): Promise<void> {
  const state = await api.get<LocalState>("site/local-model/");
  if (underWay(state.current)) local.value = state;
  else await reload();
}

export function providerById(id: string): Provider | undefined {
  return providers.value.find((provider) => provider.id === id);
}

export function servedBy(provider: Provider): SiteModel[] {
  return siteModels.value.filter(({ routes }) => routes.some((r) => r.provider === provider.id));
}

/** A provider must be saved to be asked, so a wrong address or key would leave one behind. */
export async function dropIfUnused(provider: Provider): Promise<void> {
  if (servedBy(provider).length) return;
  await api.delete(`site/providers/${provider.id}/`);
  await reload();
}
