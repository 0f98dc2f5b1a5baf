/** Previews any file from its address, which must serve it inline. It fills a flex column. */

import { useState } from "preact/hooks";
import { ApiError } from "../../api/client";
import { Code } from "../../markdown/Code";
import { Markdown } from "../../markdown/Markdown";
import { Empty } from "../../ui/Empty";
import { Loaded, useLoad } from "../useLoad";
import { decode } from "./decoding";
import { endingOf, kindOf } from "./kinds";
import "./viewer.css";

const SHOWN_BYTES = 512 * 1024;

type Props = { url: string; name: string; size: number };

export function FileView(file: Props) {
  const { url, name, size } = file;
  const [broken, setBroken] = useState("");
  const media = { src: url, onError: () => setBroken(url) };
  if (size === 0) return <Empty title="Empty file">There is nothing in it.</Empty>;
  if (broken === url) return <NoPreview />;
  switch (kindOf(name)) {
    case "image":
      return (
        <div class="viewer-media">
          <img alt={name} {...media} />
        </div>
      );
    case "video":
      return (
        <div class="viewer-media">
          <video controls preload="metadata" aria-label={name} {...media} />
        </div>
      );
    case "audio":
      return (
        <div class="viewer-media">
          <audio controls preload="metadata" aria-label={name} {...media} />
        </div>
      );
    case "pdf":
      if (!navigator.pdfViewerEnabled) return <NoPreview />;
      return <iframe key={url} class="viewer-frame" title={name} src={url} />;
    case "page":
      return (
        <iframe key={url} class="viewer-frame" title={name} src={url} sandbox="allow-scripts" />
      );
    default:
      return <TextFile {...file} />;
  }
}

async function startOf(url: string): Promise<Uint8Array> {
  const response = await fetch(url, { headers: { Range: `bytes=0-${SHOWN_BYTES - 1}` } });
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  const { code, message } = await response.json();
  throw new ApiError(code, message, response.status);
}

function TextFile({ url, name, size }: Props) {
  const cut = size > SHOWN_BYTES;
  const load = useLoad(async () => decode(await startOf(url), cut), [url]);
  return (
    <Loaded load={load}>
      {(text) => (text === null ? <NoPreview /> : <TextView name={name} text={text} cut={cut} />)}
    </Loaded>
  );
}

function TextView({ name, text, cut }: { name: string; text: string; cut?: boolean }) {
  return (
    <>
      {kindOf(name) === "markdown" ? (
        <section class="viewer-document" tabIndex={0} aria-label={name}>
          <Markdown text={text} growing={false} />
        </section>
      ) : (
        <div class="viewer-code">
          <Code source={text} language={endingOf(name)} growing={false} />
        </div>
      )}
      {cut && <p class="viewer-note">This is the start of the file. Download it for the rest.</p>}
    </>
  );
}

function NoPreview() {
  return <Empty title="No preview">This file cannot be shown here. Download it to open it.</Empty>;
}
