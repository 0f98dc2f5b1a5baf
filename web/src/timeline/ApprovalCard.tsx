/** Asks a person to approve or deny one tool call. */

import type { LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Card } from "../api/types";
import { focusComposer } from "../chat/Composer";
import { answer } from "../conversation/commands";
import { me } from "../session";
import { Button } from "../ui/Button";
import { isKey } from "../ui/keys";
import { Badge } from "../ui/Notice";
import { Diff } from "./Diff";
import { Part } from "./Part";
import { argumentsOf } from "./tools";

export function ApprovalCard({ card, icon: Icon }: { card: Card; icon: LucideIcon }) {
  const [denying, setDenying] = useState(false);
  const [given, setGiven] = useState<Answer | null>(null);
  const parts = card.arguments ? argumentsOf({ name: "", text: card.arguments }) : [];
  const other = card.owner?.id !== me.value?.id && card.owner?.name;

  const give = async (body: Answer) => {
    setGiven(body);
    focusComposer();
    if (!(await answer(card.id, body))) setGiven(null);
  };
  return (
    <fieldset class="approval card" aria-label={`Approval: ${card.action}`} disabled={!!given}>
      <header>
        <Icon />
        <h2>{card.action}</h2>
        <Badge tone={given ? undefined : "warning"}>
          {given?.decision
            ? { approve: "Approved", deny: "Denied" }[given.decision]
            : "Needs approval"}
        </Badge>
      </header>
      <div class="approval-target">
        <pre class="output" tabIndex={0}>
          {card.target}
        </pre>
        {card.diff && <Diff text={card.diff} />}
        {parts.length > 0 && (
          <dl class="tool-details">
            {parts.map(([name, text]) => (
              <Part key={name} name={name} text={text} />
            ))}
          </dl>
        )}
      </div>
      <p class="approval-risk">{card.risk}</p>
      {denying ? (
        <Denial
          onDeny={(reason) => give({ decision: "deny", reason })}
          onCancel={() => setDenying(false)}
        />
      ) : (
        <footer>
          {other ? (
            <p class="approval-risk">Only {other} can approve this.</p>
          ) : (
            <>
              <Button variant="primary" onClick={() => give({ decision: "approve" })}>
                Approve
              </Button>
              <Button
                title={`${card.arguments ? "This tool with any arguments" : "The same command, or the same tool and file"}, until this run ends`}
                onClick={() => give({ decision: "approve", similar: true })}
              >
                Approve similar
              </Button>
            </>
          )}
          <Button onClick={() => setDenying(true)}>Deny</Button>
        </footer>
      )}
    </fieldset>
  );
}

function Denial({ onDeny, onCancel }: { onDeny: (reason: string) => void; onCancel: () => void }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);

  const deny = () => onDeny(field.current?.value.trim() ?? "");
  const onKeyDown = (event: KeyboardEvent) => {
    if (isKey(event, "Enter")) deny();
    else if (isKey(event, "Escape")) onCancel();
    else return;
    event.preventDefault();
  };
  return (
    <footer>
      <input
        ref={field}
        class="input"
        aria-label="Reason"
        placeholder="Tell the agent why (optional)"
        onKeyDown={onKeyDown}
      />
      <Button variant="danger" onClick={deny}>
        Deny
      </Button>
      <Button variant="ghost" onClick={onCancel}>
        Cancel
      </Button>
    </footer>
  );
}
