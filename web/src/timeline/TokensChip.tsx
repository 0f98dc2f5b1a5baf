/** The tokens of a turn's last model call, and on the newest turn the conversation's totals. */

import type { Tokens } from "../api/types";
import { Popover } from "../ui/Popover";

const COUNTS = [
  ["input", "Input"],
  ["cached", "Cached"],
  ["output", "Output"],
] as const;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function dollars(cost: number | null): string {
  return cost === null ? "–" : `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
}

export function TokensChip({ call, total }: { call: Tokens; total?: Tokens }) {
  const columns = Object.entries(
    total ? { "Last call": call, Conversation: total } : { "Last call": call },
  );
  const cost = total?.cost ? ` · ${dollars(total.cost)}` : "";
  const children = `${compact.format(call.input + call.output)} tokens${cost}`;
  return (
    <Popover
      label="Tokens"
      placement="top-start"
      trigger={{ small: true, class: "chip", children }}
    >
      <table class="tokens">
        <thead>
          <tr>
            <th>Tokens</th>
            {columns.map(([name]) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {COUNTS.map(([count, label]) => (
            <tr key={count}>
              <th>{label}</th>
              {columns.map(([name, tokens]) => (
                <td key={name}>{tokens[count].toLocaleString()}</td>
              ))}
            </tr>
          ))}
          <tr>
            <th>Cost</th>
            {columns.map(([name, tokens]) => (
              <td key={name}>{dollars(tokens.cost)}</td>
            ))}
          </tr>
        </tbody>
      </table>
    </Popover>
  );
}
