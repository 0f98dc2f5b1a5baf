/** The fields that both services have. */

import { TextField } from "../ui/Field";

type Props = { value: string; onValue: (value: string) => void };

/** Without a `usual` address, one must be given. */
export function AddressField({ usual, ...field }: Props & { usual?: string }) {
  return (
    <TextField
      label="Address"
      hint="One inside your network must also be under Private hosts, in Settings, Network."
      placeholder={usual ?? "https://search.example.com"}
      required={!usual}
      inputMode="url"
      spellcheck={false}
      {...field}
    />
  );
}

export function KeyField({ kept, ...field }: Props & { kept: boolean }) {
  return (
    <TextField
      label="API key"
      type="password"
      autocomplete="off"
      placeholder={kept ? "Leave empty to keep the saved key" : undefined}
      {...field}
    />
  );
}
