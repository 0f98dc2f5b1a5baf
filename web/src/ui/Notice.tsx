/** A tinted message with room for actions, and its small relative, the badge. */

import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";

const ICONS = { accent: Info, error: CircleAlert, warning: TriangleAlert, success: CircleCheck };

export type Tone = keyof typeof ICONS;
type Props = { tone?: Tone; children: ComponentChildren };

export function Notice({
  tone = "accent",
  actions,
  children,
}: Props & { actions?: ComponentChildren }) {
  const Icon = ICONS[tone];
  return (
    <div class="notice" data-tone={tone} role={tone === "error" ? "alert" : "status"}>
      <Icon />
      <div class="notice-text">{children}</div>
      {actions}
    </div>
  );
}

export function Badge({ tone, children }: Props) {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  );
}
