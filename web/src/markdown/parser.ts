/** Markdown to HTML. Code, maths and images come out as plain markers that components replace. */

import { tex } from "@mdit/plugin-tex";
import MarkdownIt from "markdown-it";

export type Token = ReturnType<MarkdownIt["parse"]>[number];
type Options = { unfinished?: Token };

const markdown = new MarkdownIt({ linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

// Otherwise "main.py" and "README.md" become links to Paraguay and Moldova.
markdown.linkify.set({ fuzzyLink: false });

markdown.use(tex, {
  delimiters: "all",
  mathFence: false,
  render: (source: string, display: boolean) =>
    `<span data-maths="${display ? "display" : "inline"}">${escapeHtml(source)}</span>`,
});

rules.fence = rules.code_block = (tokens, index, _, { unfinished }: Options) => {
  const token = tokens[index] as Token;
  const language = escapeHtml(token.info.trim().split(/\s/)[0] ?? "");
  const mark = token === unfinished ? " data-unfinished" : "";
  return `<pre data-language="${language}"${mark}><code>${escapeHtml(token.content.replace(/\n$/, ""))}</code></pre>`;
};

rules.image = (tokens, index) => {
  const token = tokens[index] as Token;
  return `<span data-image="${escapeHtml(token.attrGet("src") ?? "")}">${escapeHtml(token.content)}</span>`;
};

// HTML is shown as text, but a table cell has no other way to break a line.
rules.text = (tokens, index) =>
  escapeHtml(tokens[index]?.content ?? "").replace(/&lt;br ?\/?&gt;/g, "<br>");

// A task list's boxes. Text that is escaped, or is code, has other tokens and stays as it is.
markdown.core.ruler.after("inline", "tasks", ({ tokens }) => {
  tokens.forEach(({ children }, index) => {
    const first = tokens[index - 2]?.type === "list_item_open" && children?.[0];
    if (first && first.type === "text") {
      first.content = first.content.replace(/^\[ \] /, "☐ ").replace(/^\[x\] /i, "☑ ");
    }
  });
});

export function parse(text: string): Token[] {
  return markdown.parse(text, {});
}

/** With `growing`, a code block at the very end is marked as unfinished. */
export function toHtml(tokens: Token[], growing = false): string {
  const options: Options = {
    unfinished: growing ? tokens.findLast((token) => token.nesting === 0) : undefined,
  };
  return markdown.renderer.render(tokens, markdown.options, options);
}
