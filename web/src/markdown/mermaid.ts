/** Draws Mermaid diagrams in the app's colours. */

import mermaid from "mermaid";

let count = 0;

/** Mermaid computes shades, so it needs colours and not references to them. */
function resolve(token: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export async function draw(source: string, darkMode: boolean): Promise<string> {
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: "base",
    fontFamily: "Inter Variable, system-ui, sans-serif",
    themeVariables: {
      darkMode,
      fontSize: "14px",
      background: resolve("--bg"),
      primaryColor: resolve("--bg-subtle"),
      primaryBorderColor: resolve("--accent"),
      primaryTextColor: resolve("--text"),
      lineColor: resolve("--text-muted"),
      edgeLabelBackground: resolve("--bg"),
    },
  });
  count += 1;
  return (await mermaid.render(`diagram-${count}`, source)).svg;
}
