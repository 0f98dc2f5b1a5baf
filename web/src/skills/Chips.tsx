/** The skills of a message. With `onChange`, each can be removed. */

import { ScrollText, X } from "lucide-preact";
import "./chips.css";

type Props = { names?: string[]; onChange?: (names: string[]) => void };

export default function Chips({ names, onChange }: Props) {
  if (!names?.length) return null;
  return (
    <ul class="skill-chips" aria-label="Skills">
      {names.map((name) => (
        <li key={name}>
          <ScrollText />
          <span class="truncate">{name}</span>
          {onChange && (
            <button
              type="button"
              aria-label={`Remove ${name}`}
              onClick={() => onChange(names.filter((each) => each !== name))}
            >
              <X />
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
