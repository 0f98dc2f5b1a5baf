/** The question card's tabs, walked with the arrow keys. Answered ones carry a tick. */

import { Check } from "lucide-preact";

type Props = {
  /** The panel's id. Each tab's is this and its position. */
  panel: string;
  tabs: { label: string; answered?: boolean }[];
  open: number;
  onOpen: (tab: number) => void;
};

export function Tabs({ panel, tabs, open, onOpen }: Props) {
  const onKeyDown = (event: KeyboardEvent) => {
    const steps = { ArrowRight: open + 1, ArrowLeft: open - 1, Home: 0, End: -1 };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined) return;
    event.preventDefault();
    const to = (step + tabs.length) % tabs.length;
    onOpen(to);
    document.getElementById(`${panel}-${to}`)?.focus();
  };
  return (
    <div class="question-tabs" role="tablist" aria-label="Questions" onKeyDown={onKeyDown}>
      {tabs.map(({ label, answered }, index) => (
        <button
          key={index}
          id={`${panel}-${index}`}
          type="button"
          role="tab"
          aria-controls={panel}
          aria-selected={index === open}
          tabIndex={index === open ? 0 : -1}
          onClick={() => onOpen(index)}
        >
          <span class="question-tick" data-answered={answered}>
            {answered && <Check role="img" aria-label="Answered:" />}
          </span>
          <span class="truncate">{label}</span>
        </button>
      ))}
    </div>
  );
}
