/** One question's options, and a field for an answer of one's own. */

import { useId, useRef } from "preact/hooks";
import { type Pick, type Question, withOption, withOther } from "./sheet";

type Props = { question: Question; pick: Pick; onPick: (pick: Pick) => void };

export function Choices({ question, pick, onPick }: Props) {
  const name = useId();
  const field = useRef<HTMLInputElement>(null);
  const { options, multiple } = question;
  const type = multiple ? "checkbox" : "radio";
  return (
    <fieldset class="choices">
      <legend dir="auto">
        {question.question}
        {multiple && options.length > 0 && <small>Choose all that apply.</small>}
      </legend>
      {options.map((option) => (
        <label key={option} class="choice">
          <input
            {...{ type, name }}
            checked={pick.options.includes(option)}
            onChange={() => onPick(withOption(question, pick, option))}
          />
          <span dir="auto">{option}</span>
        </label>
      ))}
      <div class="choice">
        {options.length > 0 && (
          <label>
            <input
              {...{ type, name }}
              checked={pick.other}
              onChange={({ currentTarget: { checked } }) =>
                onPick(withOther(question, pick, checked))
              }
              // Arrow keys click too, with no count, and must be able to move on.
              onClick={(event) => event.detail > 0 && !pick.other && field.current?.focus()}
            />
            Other
          </label>
        )}
        <input
          ref={field}
          type="text"
          dir="auto"
          aria-label="Your own answer"
          placeholder="Type your answer"
          value={pick.typed}
          onInput={({ currentTarget: { value } }) =>
            onPick({ ...withOther(question, pick, true), typed: value })
          }
        />
      </div>
    </fieldset>
  );
}
