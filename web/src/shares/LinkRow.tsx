/** One share link, with who can read it, Copy and Revoke. */

import { Globe, UserRound } from "lucide-preact";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { ago, inFull } from "../time";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Notice } from "../ui/Notice";
import { useAttempt } from "../ui/useAttempt";
import "./links.css";

type Props = {
  link: Schemas["Share"];
  titled?: boolean;
  /** The site does not allow public links at present. */
  closed?: boolean;
  /** Left out for someone who may not revoke it. */
  onRevoked?: () => void;
};

export function LinkRow({ link, titled, closed, onRevoked }: Props) {
  const { busy, error, run } = useAttempt();
  const anyone = link.public && !closed;
  const readers = anyone ? "Anyone with the link" : "Signed-in people";
  const facts = [
    titled && readers,
    link.public && closed && "Public links are off",
    link.detailed && "With tool output",
  ];
  const revoke = () =>
    run(async () => {
      await api.delete(`shares/${link.id}/`);
      onRevoked?.();
    });
  return (
    <li class="link-row">
      {anyone ? <Globe /> : <UserRound />}
      <div>
        <a href={link.path} target="_blank" rel="noopener">
          {titled ? link.title || "Untitled" : readers}
        </a>
        <small title={inFull(link.created_at)}>
          {[`Made ${ago(link.created_at)}`, ...facts].filter(Boolean).join(" · ")}
        </small>
      </div>
      <CopyButton text={location.origin + link.path} label="Copy share link" />
      {onRevoked && (
        <Button small variant="danger" busy={busy} onClick={revoke}>
          Revoke
        </Button>
      )}
      {error && <Notice tone="error">{error}</Notice>}
    </li>
  );
}
