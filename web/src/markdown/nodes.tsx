/** Sanitised HTML as Preact nodes, so that a redraw keeps the selection and every drawn block. */

import DOMPurify from "dompurify";
import { type ComponentChild, h } from "preact";
import { Code } from "./Code";
import { Diagram } from "./Diagram";
import { Image } from "./Image";
import { Maths } from "./Maths";

const ALLOWED_TAGS =
  "p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong s a span table thead tbody tr th td".split(
    " ",
  );
const ALLOWED_ATTR = ["href", "title", "start", "style"];

/** One node for each top-level block. */
export function toNodes(html: string): ComponentChild[] {
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS,
    ALLOWED_ATTR,
    RETURN_DOM_FRAGMENT: true,
  });
  return [...(fragment?.children ?? [])].map(toNode);
}

function toNode(node: Node): ComponentChild {
  if (!(node instanceof HTMLElement)) return node.textContent;
  const { language, unfinished, maths, image } = node.dataset;
  const text = () => node.textContent ?? "";
  if (language === "mermaid" && unfinished === undefined) return <Diagram source={text()} />;
  if (language !== undefined)
    return <Code source={text()} language={language} growing={unfinished !== undefined} />;
  if (maths) return <Maths source={text()} display={maths === "display"} />;
  if (image !== undefined) return <Image address={image} description={text()} />;

  const props = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  if (node.localName === "a")
    Object.assign(props, { target: "_blank", rel: "noopener noreferrer" });
  const element = h(node.localName, props, [...node.childNodes].map(toNode));
  return node.localName === "table" ? (
    <div class="table" tabIndex={0}>
      {element}
    </div>
  ) : (
    element
  );
}
