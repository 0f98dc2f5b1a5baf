/** What the server says this person may do, asked as a menu opens. */

import { useEffect, useMemo, useState } from "preact/hooks";
import { api } from "../api/client";

/** `answer` is null until it comes. An item that is picked before then awaits `asked`. */
export function useAnswer<T>(path: string) {
  const asked = useMemo(() => api.get<T>(path), [path]);
  const [answer, setAnswer] = useState<T | null>(null);
  useEffect(() => void asked.then(setAnswer, () => {}), [asked]);
  return { asked, answer };
}
