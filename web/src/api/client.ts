/** Calls the REST API. Every failure is an ApiError whose message can be shown as it is. */

export const ROOT = "/api/v1/";
const RETRY_DELAYS_MS = [300, 1000, 2000, 4000, 8000];

/** A share link's page runs the app's script, but has no socket and asks only for its snapshot. */
export const SNAPSHOT_ONLY = location.pathname.startsWith("/s/");

export type Page<T> = { results: T[]; next: string | null };

export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** 0 when no answer came. */
    readonly status: number,
  ) {
    super(message);
  }

  /** Whether the same request may succeed a moment later. */
  get passing(): boolean {
    return [0, 502, 503, 504].includes(this.status);
  }
}

/** The sentence to show for anything thrown. */
export function explain(error: unknown): string {
  return error instanceof ApiError ? error.message : "Something went wrong. Try again.";
}

export function csrfToken(): string {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

async function request<T>(path: string, init?: RequestInit): Promise<T> {
  if (SNAPSHOT_ONLY && !path.startsWith("shares/")) return new Promise(() => {});
  let response: Response;
  let text: string;
  try {
    response = await fetch(ROOT + path, init);
    text = await response.text();
  } catch {
    throw new ApiError("network", "The server cannot be reached. Check your connection.", 0);
  }
  // The shell redirects to the sign-in page, which then leads back here.
  if (response.status === 401) location.reload();
  const isJson = text && response.headers.get("Content-Type")?.includes("json");
  const body = isJson ? JSON.parse(text) : undefined;
  if (response.ok) return body;
  const fallback = `The server answered with error ${response.status}. Try again.`;
  throw new ApiError(body?.code ?? "server", body?.message ?? fallback, response.status);
}

function write<T>(method: string, path: string, body?: unknown, key?: string): Promise<T> {
  const headers = new Headers({ "Content-Type": "application/json", "X-CSRFToken": csrfToken() });
  if (key) headers.set("Idempotency-Key", key);
  if (body instanceof Blob) headers.set("Content-Type", "application/octet-stream");
  if (body instanceof FormData) headers.delete("Content-Type"); // The browser adds its boundary.
  const content =
    body instanceof Blob || body instanceof FormData ? body : JSON.stringify(body ?? {});
  return request(path, { method, headers, body: content });
}

/** A random key. `crypto.randomUUID` is missing on plain HTTP. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Repeats a call that is safe to repeat, for as long as a server takes to restart. */
export async function persist<T>(call: () => Promise<T>): Promise<T> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ApiError && error.passing)) throw error;
      await new Promise((resolve) => setTimeout(resolve, delay));
    }
  }
  return call();
}

/** The path of a list's next page. Behind a proxy, the link's own origin may not be ours. */
export function nextPath(page: Page<unknown>): string | null {
  return page.next?.slice(page.next.indexOf(ROOT) + ROOT.length) ?? null;
}

/** Paths are relative to /api/v1/. */
export const api = {
  get: <T>(path: string) => request<T>(path),
  post: <T>(path: string, body?: unknown, key?: string) => write<T>("POST", path, body, key),
  patch: <T>(path: string, body: unknown) => write<T>("PATCH", path, body),
  put: <T>(path: string, body: unknown) => write<T>("PUT", path, body),
  delete: (path: string) => write<void>("DELETE", path),

  /** Every page of a short list. */
  async all<T>(path: string): Promise<T[]> {
    const page = await request<Page<T>>(path);
    const next = nextPath(page);
    return next ? [...page.results, ...(await api.all<T>(next))] : page.results;
  },
};
