/** The agent's questions: a tab for each, then a Summary from which the answers are sent. */

import { MessageCircleQuestion } from "lucide-preact";
import { useId, useRef, useState } from "preact/hooks";
import type { Answer, Card } from "../../api/types";
import { focusComposer } from "../../chat/Composer";
import { answer } from "../../conversation/commands";
import type { Conversation } from "../../conversation/conversation";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { isKey } from "../../ui/keys";
import { Answers } from "./Answers";
import { Choices } from "./Choices";
import { answerTo, BLANK_SHEET, NO_PICK, type Sheet } from "./sheet";
import { Tabs } from "./Tabs";
import "./questions.css";

function useSheet({ id, questions }: Card, conversation: Conversation) {
  const sheet = conversation.kept(`card/${id}`, BLANK_SHEET);
  const [given, setGiven] = useState(false);
  const answers = questions.map((each, index) => answerTo(each, sheet.value.picks[index]));
  const change = (part: Partial<Sheet>) => {
    sheet.value = { ...sheet.value, ...part };
  };
  const give = async (body: Answer) => {
    setGiven(true);
    focusComposer();
    if (!(await answer(id, body))) setGiven(false);
  };
  return { ...sheet.value, answers, given, change, give };
}

export function QuestionCard({ card, conversation }: { card: Card; conversation: Conversation }) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const { tab, picks, extra, answers, given, change, give } = useSheet(card, conversation);
  const { questions } = card;
  const question = questions[tab];
  const complete = answers.every((each) => each.length);

  const submit = () => give({ answers, extra: extra.trim() });
  const next = () => {
    change({ tab: tab + 1 });
    queueMicrotask(() => panel.current?.querySelector("input")?.focus()); // After the redraw.
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // Left alone, Esc would stop the turn and lose the answers.
    if (isKey(event, "Escape")) focusComposer();
    else if (!isKey(event, "Enter") || !(event.target instanceof HTMLInputElement)) return;
    else if (question) next();
    else if (complete) void submit();
    event.preventDefault();
  };
  const tabs = questions.map(({ header }, at) => ({
    label: header,
    answered: !!answers[at]?.length,
  }));
  return (
    <fieldset
      class="approval card"
      aria-labelledby={`${id}-title`}
      disabled={given}
      onKeyDown={onKeyDown}
    >
      <header>
        <MessageCircleQuestion />
        <h2 id={`${id}-title`}>
          The agent has {questions.length > 1 ? "questions" : "a question"}
        </h2>
      </header>
      <Tabs
        panel={id}
        tabs={[...tabs, { label: "Summary" }]}
        open={tab}
        onOpen={(tab) => change({ tab })}
      />
      <div
        ref={panel}
        id={id}
        class="question-panel"
        role="tabpanel"
        aria-labelledby={`${id}-${tab}`}
      >
        {question ? (
          <Choices
            key={tab}
            question={question}
            pick={picks[tab] ?? NO_PICK}
            onPick={(pick) => change({ picks: { ...picks, [tab]: pick } })}
          />
        ) : (
          <>
            <Answers
              pairs={questions.map((each, at) => [each.question, answers[at]?.join("; ")])}
            />
            <TextField
              label="Anything else? (optional)"
              value={extra}
              onValue={(extra) => change({ extra })}
            />
          </>
        )}
      </div>
      <footer>
        {question && (
          <Button variant={complete ? "secondary" : "primary"} onClick={next}>
            Next
          </Button>
        )}
        {(complete || !question) && (
          <Button variant="primary" disabled={!complete} onClick={submit}>
            Submit
          </Button>
        )}
        <Button variant="ghost" onClick={() => give({ decision: "deny" })}>
          Dismiss
        </Button>
      </footer>
    </fieldset>
  );
}
