/** Rows as a table. */

import "./viewer.css";

const MOST_ROWS = 500;
const MOST_COLUMNS = 100;
const NUMBER = /^[-+]?[$€£]?\d[\d.,]*%?$/;

/** The first row is the heading. */
export function Table({ rows, cut }: { rows: string[][]; cut?: boolean }) {
  const shown = rows.slice(0, MOST_ROWS + 1);
  const [head = [], ...body] = shown;
  const widest = Math.max(0, ...shown.map((row) => row.length));
  const columns = [...Array(Math.min(widest, MOST_COLUMNS)).keys()];
  const align = columns.map((at) => {
    const filled = body.filter((row) => row[at]);
    return filled.length && filled.every((row) => NUMBER.test(row[at] ?? "")) ? "number" : "";
  });
  return (
    <>
      <section class="viewer-table" tabIndex={0} aria-label="Table">
        <table>
          <thead>
            <tr>
              {columns.map((at) => (
                <th key={at} class={align[at]}>
                  {head[at]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {body.map((row, index) => (
              <tr key={index}>
                {columns.map((at) => (
                  <td key={at} class={align[at]}>
                    {row[at]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {(cut || rows.length > shown.length || widest > columns.length) && (
        <p class="viewer-note">
          The first {body.length} rows and {columns.length} columns. Download the file for the rest.
        </p>
      )}
    </>
  );
}
