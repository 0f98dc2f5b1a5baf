/** Sends files to a sandbox in parts, one file at a time. They go on when the panel is closed. */

import { signal } from "@preact/signals";
import { api, explain, persist } from "../../api/client";
import { toast } from "../../ui/Toasts";
import type { SandboxFile } from "./place";

const PART_BYTES = 2 * 1024 ** 2;
const MOST_BYTES = 1024 ** 3;

export const uploads = signal<Upload[]>([]);
/** Counts finished uploads, for lists to follow. */
export const uploaded = signal(0);
let line = Promise.resolve();

export class Upload {
  readonly sent = signal(0);
  readonly error = signal("");
  readonly path: string;
  private cancelled = false;

  constructor(
    readonly place: string,
    readonly folder: string,
    readonly file: File,
  ) {
    const id = "x".repeat(32).replace(/x/g, () => Math.floor(Math.random() * 16).toString(16));
    this.path = `${place}uploads/${id.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")}/`;
  }

  /** Starts, or goes on from the last part that arrived. */
  start = (): void => {
    this.error.value = "";
    line = line.then(this.send).catch((error) => {
      if (error.code === "gap") this.sent.value = 0;
      this.error.value = explain(error);
    });
  };

  cancel = (): void => {
    this.cancelled = true;
    this.leave();
    // The sandbox also drops abandoned parts by itself.
    line = line.then(() => api.delete(this.path)).catch(() => {});
  };

  private send = async (): Promise<void> => {
    const { file, folder, path, sent } = this;
    while (sent.value < file.size && !this.cancelled) {
      const part = file.slice(sent.value, sent.value + PART_BYTES);
      await persist(() => api.put(`${path}?offset=${sent.value}`, part));
      sent.value += part.size;
    }
    if (this.cancelled) return;
    const { name, size } = file;
    const stored = await persist(() => api.post<SandboxFile>(path, { folder, name, size }));
    if (stored.name !== name) toast(`${name} was saved as ${stored.name}.`, "accent");
    uploaded.value++;
    this.leave();
  };

  private leave(): void {
    uploads.value = uploads.value.filter((each) => each !== this);
  }
}

export function upload(place: string, folder: string, files: Iterable<File>): void {
  for (const file of files) {
    if (file.size > MOST_BYTES) toast(`${file.name} is over 1 GB. Split or compress it.`, "error");
    else {
      const added = new Upload(place, folder, file);
      uploads.value = [...uploads.value, added];
      added.start();
    }
  }
}

addEventListener("beforeunload", (event) => uploads.value.length && event.preventDefault());
