/** The search field, which Ctrl/⌘+K also reaches. Its results take the place of the lists. */

import { computed, signal } from "@preact/signals";
import { Search, X } from "lucide-preact";
import { focusComposer } from "../chat/Composer";
import { IconButton } from "../ui/Button";
import { isKey } from "../ui/keys";
import { lazy } from "../ui/lazy";

const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl K";
const typed = signal("");

export const SearchResults = lazy(() => import("./SearchResults"));
export const searched = computed(() => typed.value.trim());
/** The id of the result that Enter opens. */
export const activeResult = signal<string>();

export function focusSearch(): void {
  document.querySelector<HTMLInputElement>("#search")?.focus();
  document.querySelector<HTMLInputElement>("#search")?.select();
}

export function clearSearch(): void {
  typed.value = "";
}

function onKeyDown(event: KeyboardEvent): void {
  if (!isKey(event, "Escape")) return;
  event.preventDefault();
  if (typed.value) clearSearch();
  else focusComposer();
}

export function SearchBox() {
  const active = activeResult.value;
  return (
    <search class="search-box">
      <Search />
      <input
        id="search"
        role="combobox"
        aria-label="Search"
        aria-keyshortcuts="Control+K Meta+K"
        aria-expanded={!!active}
        aria-controls={active && "search-results"}
        aria-activedescendant={active}
        placeholder="Search"
        autocomplete="off"
        enterKeyHint="search"
        maxLength={200}
        value={typed.value}
        onFocus={SearchResults.preload}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          typed.value = event.currentTarget.value;
        }}
      />
      {typed.value ? (
        <IconButton
          small
          icon={X}
          label="Clear search"
          onClick={() => {
            clearSearch();
            focusSearch();
          }}
        />
      ) : (
        <kbd>{SHORTCUT}</kbd>
      )}
    </search>
  );
}
