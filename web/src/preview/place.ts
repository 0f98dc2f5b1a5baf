/** A place in the sandbox's app, and how it is read from what a person types. */

export type Place = { port: number; path: string };

const LOCAL =
  /^(?:(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]))?:?(\d+)([/?#].*)?$/i;
const ELSEWHERE = /^(?:[a-z][\w+.-]*:|\/\/|www\.|localhost\b)/i;

/** Takes `localhost:3000/a`, a port alone, or a path on the current `port`. */
export function placeIn(typed: string, port?: number): Place | undefined {
  const text = typed.trim();
  const [, digits, rest = ""] = LOCAL.exec(text) ?? [];
  const chosen = digits ? Number(digits) : ELSEWHERE.test(text) ? 0 : port;
  if (!chosen || chosen > 65535) return undefined;
  return { port: chosen, path: `/${(digits ? rest : text).replace(/^\//, "")}` };
}
