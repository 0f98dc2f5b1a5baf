/** The frame of a settings page: a scrolling column under a title. */

import type { ComponentChildren } from "preact";

type Props = {
  title: string;
  description?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
};

export function Page({ title, description, actions, children }: Props) {
  return (
    <div class="page">
      <div class="page-column">
        <header class="page-header">
          <div>
            <h1>{title}</h1>
            {description && <p class="muted">{description}</p>}
          </div>
          {actions}
        </header>
        {children}
      </div>
    </div>
  );
}
