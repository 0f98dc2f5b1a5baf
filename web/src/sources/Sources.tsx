/** Web pages as links: the sources under a reply, or what a search found. */

import type { Schemas } from "../api/types";
import "./sources.css";

type Props = { sources: Schemas["Source"][]; label?: string };

export default function Sources({ sources, label = "Sources" }: Props) {
  return (
    <div class="sources">
      <p aria-hidden="true">{label}</p>
      <ul aria-label={label}>
        {sources.map(({ url, title }) => {
          // The host is always shown, since a page chooses its own title.
          const host = hostOf(url);
          return (
            <li key={url}>
              <a
                href={url}
                target="_blank"
                rel="noopener noreferrer"
                title={`${title}\n${url}`.trim()}
              >
                <strong class="truncate" dir="auto">
                  {title || url}
                </strong>
                <small class="truncate">{host}</small>
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host.replace(/^www\./, "") : "";
}
