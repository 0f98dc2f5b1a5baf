/** Questions beside their answers: on the card's Summary, and in the row that the card leaves. */

import type { Block } from "../../api/types";

/** A question and its answer, which is empty while it has none. */
type Pair = [string, string | undefined];

export function Answers({ pairs }: { pairs: Pair[] }) {
  return (
    <dl class="answers">
      {pairs.map(([question, answer], index) => (
        <div key={index}>
          <dt dir="auto">{question}</dt>
          <dd dir="auto" class={answer ? undefined : "unanswered"}>
            {answer || "Not answered yet"}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A finished `ask` call, whose arguments the server has therefore found valid. */
export function Answered({ call, result }: { call: Block; result: Block }) {
  return <Answers pairs={pairUp(questionsIn(call), result.text)} />;
}

function questionsIn({ text }: Block): string[] {
  try {
    const { questions }: { questions: { question: string }[] } = JSON.parse(text);
    return questions.map((each) => each.question);
  } catch {
    return ["The agent's questions"]; // The server mends some JSON that a browser cannot read.
  }
}

/** Reads the answers back from what the agent was told. */
function pairUp(questions: string[], told: string): Pair[] {
  const pairs: Pair[] = [];
  let rest = `\n\n${told}`;
  for (const question of questions.toReversed()) {
    const lead = `\n\n${question}\nAnswer: `;
    const at = rest.lastIndexOf(lead);
    // Dismissed, or answered in a message. Only the first sentence of that is meant for people.
    if (at < 0) return [[questions.join("\n"), told.replace(/^([^.\n]*\.) Go on .*/, "$1")]];
    pairs.unshift([question, rest.slice(at + lead.length)]);
    rest = rest.slice(0, at);
  }
  return pairs.flatMap(([question, text = ""]): Pair[] => {
    const [answer, extra] = text.split(/\n\nAlso: (.*)/s);
    return extra
      ? [
          [question, answer],
          ["Also", extra],
        ]
      : [[question, answer]];
  });
}
