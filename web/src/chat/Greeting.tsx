/** What surrounds the composer of a new chat. */

import { ChartColumn, SquareTerminal, Workflow } from "lucide-preact";
import type { Conversation } from "../conversation/conversation";
import { ProjectPicker } from "../projects/ProjectChoice";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";
import { focusComposer } from "./Composer";

const SUGGESTIONS = [
  {
    icon: SquareTerminal,
    label: "Write and test a script",
    text: "Write a Python script that finds duplicate files in a folder, then test it.",
  },
  {
    icon: ChartColumn,
    label: "Work out the numbers",
    text: "Compare a 15-year and a 30-year loan of 400,000 at 5.5%. Compute it, and show a table.",
  },
  {
    icon: Workflow,
    label: "Explain with a diagram",
    text: "Explain how signing in with OpenID Connect works, with a sequence diagram.",
  },
];

export function Greeting() {
  return (
    <div class="greeting">
      <Logo size={44} />
      <h1>What shall we work on?</h1>
      <ProjectPicker />
    </div>
  );
}

export function Suggestions({ conversation: { draft } }: { conversation: Conversation }) {
  const pick = (text: string) => {
    draft.value = text;
    focusComposer();
  };
  // They go once there is a draft, which a click would otherwise replace.
  return (
    <div class="suggestions" inert={!!draft.value}>
      {SUGGESTIONS.map(({ icon, label, text }) => (
        <Button key={label} variant="ghost" icon={icon} onClick={() => pick(text)}>
          {label}
        </Button>
      ))}
    </div>
  );
}
