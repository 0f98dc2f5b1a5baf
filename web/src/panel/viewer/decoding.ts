/** Turns the start of a file into text, whatever it was saved as. */

/** Null for a binary file. `cut` says that the last character may be incomplete. */
export function decode(bytes: Uint8Array, cut: boolean): string | null {
  const as = (encoding: string, fatal = true) => {
    try {
      return new TextDecoder(encoding, { fatal }).decode(bytes, { stream: cut });
    } catch {
      return null;
    }
  };
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return as("utf-16le", false);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return as("utf-16be", false);
  if (bytes.subarray(0, 8192).includes(0)) return null;
  const unicode = as("utf-8");
  if (unicode !== null) return unicode;

  // Western accents stand among plain letters, and those of other scripts beside each other.
  const western = as("windows-1252", false) ?? "";
  const japanese = as("shift_jis");
  if (japanese && /[ぁ-ヿ]{2}/.test(japanese)) return japanese;
  if (!/\P{ASCII}{4}/u.test(western)) return western;
  return as("gb18030") ?? japanese ?? as("windows-1251", false);
}
