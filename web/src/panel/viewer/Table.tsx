/** Rows as a table, and the reading of CSV and TSV into rows. */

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

/** The separator is the one that gives the most rows the same number of cells. */
export function parseTable(text: string): string[][] {
  const [hint = "", named] = text.match(/^sep=([,;\t|])\r?\n/) ?? [];
  const readings = (named ? [named] : ["\t", ";", "|", ","]).map((separator) =>
    split(text.slice(hint.length), separator),
  );
  return readings.reduce((best, each) => (evenness(each) > evenness(best) ? each : best));
}

function evenness(rows: string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

function split(text: string, separator: string): string[][] {
  const cell = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\\r\\n]*))([${separator}]|\\r\\n?|\\n|$)`,
    "y",
  );
  const rows: string[][] = [];
  let row: string[] = [];
  while (rows.length <= MOST_ROWS + 1 && (cell.lastIndex < text.length || row.length)) {
    const [, quoted, plain = "", end] = cell.exec(text) ?? [];
    row.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === separator) continue;
    if (row.length > 1 || row[0]) rows.push(row);
    row = [];
  }
  return rows;
}
