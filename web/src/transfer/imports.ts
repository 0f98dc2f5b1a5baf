/** Sends a file to be imported, in parts. It goes on when the page is left, until the tab closes. */

import { signal } from "@preact/signals";
import { api, explain, newKey, persist } from "../api/client";
import type { Schemas } from "../api/types";

export type Import = Schemas["ImportState"];

/** The import whose file this tab is sending. */
export const sending = signal<Import | null>(null);
export const busy = signal(false);
export const refusal = signal("");

export const isUnderWay = ({ status }: Import) =>
  ["uploading", "queued", "reading"].includes(status);

export async function send(workspace: string, file: File): Promise<void> {
  if (busy.value) return;
  busy.value = true;
  refusal.value = "";
  const key = newKey();
  try {
    let job = await persist(() =>
      api.post<Import>("imports/", { workspace, size: file.size }, key),
    );
    while (job.status === "uploading") {
      sending.value = job;
      const { id, parts, part_size } = job;
      const part = file.slice(parts * part_size, (parts + 1) * part_size);
      job = await persist(() => api.put<Import>(`imports/${id}/parts/${parts}/`, part));
    }
  } catch (error) {
    const stopped = (error as { code?: string }).code === "not_uploading";
    if (!stopped) refusal.value = `“${file.name}” was not imported. ${explain(error)}`;
  } finally {
    sending.value = null;
    busy.value = false;
  }
}

addEventListener("beforeunload", (event) => busy.value && event.preventDefault());
