/** Previews any file from its address, which must serve it inline. It fills a flex column. */

import { useState } from "preact/hooks";
import { Code } from "../../markdown/Code";
import { Markdown } from "../../markdown/Markdown";
import { Empty } from "../../ui/Empty";
import { endingOf, kindOf } from "./kinds";
import "./viewer.css";

type Props = { url: string; name: string; size: number; text: string; cut: boolean };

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
      return file.text ? <TextView {...file} /> : <NoPreview />;
  }
}

function TextView({ name, text, cut }: Props) {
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
