/** Fills a page that has nothing else to show. */

import type { ComponentChildren } from "preact";

type Props = { title: string; action?: ComponentChildren; children: ComponentChildren };

export function Empty({ title, action, children }: Props) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
      {action}
    </div>
  );
}
