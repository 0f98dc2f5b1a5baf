/** Shows a new token once, with the addresses at which it works. */

import type { Schemas } from "../api/types";
import { SecretDialog } from "../settings/dialogs";
import { CopyButton } from "../ui/CopyButton";
import type { Scope } from "./scopes";

const BASES: { label: string; path: string; scopes: Scope[] }[] = [
  { label: "REST base URL", path: "/api/v1/", scopes: ["read", "write", "all"] },
  { label: "OpenAI base URL", path: "/api/openai/v1", scopes: ["openai", "all"] },
];

export function NewSecret({ token, onClose }: { token: Schemas["NewToken"]; onClose: () => void }) {
  const usable = BASES.filter(({ scopes }) => scopes.some((each) => token.scopes?.includes(each)));
  const usage = usable.map(({ label, path }) => (
    <div key={path} class="token-base">
      <span>
        <small class="muted">{label}</small>
        <code>{location.origin + path}</code>
      </span>
      <CopyButton text={location.origin + path} label={`Copy ${label}`} />
    </div>
  ));
  return (
    <SecretDialog
      title="Your new token"
      secret={token.secret ?? ""}
      copy="Copy token"
      usage={usage}
      onClose={onClose}
    >
      Copy it now. It will not be shown again. Send it as a bearer token.
    </SecretDialog>
  );
}
