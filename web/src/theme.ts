/** Light, dark or the system's choice. It is kept in a cookie, which Django's pages read too. */

import { computed, signal } from "@preact/signals";

const YEAR_SECONDS = 365 * 24 * 3600;
const root = document.documentElement;
const query = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(query.matches);

query.addEventListener("change", () => {
  systemIsDark.value = query.matches;
});

export const theme = signal(root.dataset.theme || "system");
export const isDark = computed(() =>
  theme.value === "system" ? systemIsDark.value : theme.value === "dark",
);

export function setTheme(name: string): void {
  root.dataset.theme = name;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
  document.cookie = `theme=${name}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  theme.value = name;
}
