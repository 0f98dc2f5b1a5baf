/** Copies text, and shows a tick for a moment. */

import { Check, Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "./Button";

const TICK_MS = 1500;

async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // On plain HTTP there is no clipboard API, only the older command.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

export function CopyButton({ text, label }: { text: string | (() => string); label: string }) {
  const [copied, setCopied] = useState(false);
  const onClick = async () => {
    await copy(typeof text === "string" ? text : text());
    setCopied(true);
    setTimeout(() => setCopied(false), TICK_MS);
  };
  return (
    <IconButton
      small
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={onClick}
    />
  );
}
