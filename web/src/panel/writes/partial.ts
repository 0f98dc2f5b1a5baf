/** Reads one string argument out of a call's JSON while that is still arriving. */

const PIECE = /[^"\\]+|\\u[0-9a-fA-F]{4}|\\[^u]/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f" };

export class GrowingArgument {
  private at = -1;
  private readonly start: RegExp;

  constructor(name: string) {
    this.start = new RegExp(`"${name}"\\s*:\\s*"`);
  }

  /** Takes all the JSON so far, and returns only the text that is new since the last call. */
  more(json: string): string {
    if (this.at < 0) {
      const found = this.start.exec(json);
      if (!found) return "";
      this.at = found.index + found[0].length;
    }
    let text = "";
    PIECE.lastIndex = this.at;
    for (let piece = PIECE.exec(json); piece; piece = PIECE.exec(json)) {
      text += unescaped(piece[0]);
      this.at = PIECE.lastIndex;
    }
    return text;
  }
}

function unescaped(piece: string): string {
  if (piece[0] !== "\\") return piece;
  if (piece[1] === "u") return String.fromCharCode(Number.parseInt(piece.slice(2), 16));
  return ESCAPES[piece.slice(1)] ?? piece.slice(1);
}
