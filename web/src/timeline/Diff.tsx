/** A unified diff, with added and removed lines tinted. */

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

export function Diff({ text }: { text: string }) {
  // The file's name is shown above, so the two header lines would only repeat it.
  const lines = text
    .replace(/^--- .*\n\+\+\+ .*\n/, "")
    .replace(/\n$/, "")
    .split("\n");
  return (
    <pre class="output diff" tabIndex={0}>
      {lines.map((line, index) => (
        <span key={index} class={KINDS[line.charAt(0)]}>
          {line || " "}
        </span>
      ))}
    </pre>
  );
}
