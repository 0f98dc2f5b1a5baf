/** A file as the server reads it: its sheets, its text as a document, or what any file shows. */

import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { toNodes } from "../../markdown/nodes";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/Empty";
import { Loaded, useLoad } from "../useLoad";
import { FileView } from "./FileView";
import { Table } from "./Table";

export function Preview({ address }: { address: string }) {
  const load = useLoad(() => api.get<Schemas["Preview"]>(address), [address]);
  return (
    <Loaded load={load}>
      {({ problem, sheets, html, ...file }) => {
        if (problem) return <Empty title="No preview">{problem}</Empty>;
        if (sheets.length) return <Sheets sheets={sheets} />;
        if (!html) return <FileView {...file} />;
        return (
          <>
            <section class="viewer-document" tabIndex={0} aria-label={file.name}>
              <div class="markdown" dir="auto">
                {toNodes(html)}
              </div>
            </section>
            {html.includes("<img") && (
              <p class="viewer-note">Pictures are left out. Download the file to see them.</p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Sheets({ sheets }: { sheets: Schemas["Sheet"][] }) {
  const [index, setIndex] = useState(0);
  const { rows = [], height = 0, width = 0 } = sheets[index] ?? {};
  // Rows of one cell above a wider table are its title, not its heading.
  const heading = rows.findIndex((row) => row.filter(Boolean).length > 1);
  const start = heading > 0 && heading < 5 ? heading : 0;
  const titles = rows.slice(0, start).flat().filter(Boolean);
  const cut = height > rows.length || rows.every((row) => row.length < width);
  return (
    <>
      {sheets.length > 1 && (
        <fieldset class="artifact-tabs" aria-label="Sheets">
          {sheets.map(({ name }, at) => (
            <Button
              key={name}
              small
              variant="ghost"
              aria-pressed={at === index}
              onClick={() => setIndex(at)}
            >
              {name}
            </Button>
          ))}
        </fieldset>
      )}
      {titles.length > 0 && <p class="sheet-title">{titles.join("\n")}</p>}
      {rows.length ? (
        <Table key={index} rows={rows.slice(start)} cut={cut} />
      ) : (
        <Empty title="Empty sheet">There is nothing in it.</Empty>
      )}
    </>
  );
}
