/** Uploads files one after another, so that they keep their order. */

import { batch, signal } from "@preact/signals";
import { ApiError, csrfToken, explain, newKey, persist } from "../api/client";
import type { Attachment } from "../api/types";
import type { Conversation, Upload } from "../conversation/conversation";

const MAX_FILES = 20;
let line = Promise.resolve();

export function upload(conversation: Conversation, files: File[]): void {
  const { uploads } = conversation;
  uploads.value = uploads.value.filter(({ refusal }) => !refusal);
  const room = Math.max(MAX_FILES - conversation.files.value.length - uploads.value.length, 0);
  const added = files.slice(0, room).map((file) => {
    const each = begun(file.name);
    line = line.then(() => finish(conversation, each, file));
    return each;
  });
  if (files.length > room) {
    const refusal = `A message takes ${MAX_FILES} files, so ${files.length - room} did not fit.`;
    added.push({ ...begun(""), refusal });
  }
  uploads.value = [...uploads.value, ...added];
}

export function dismiss({ uploads }: Conversation, upload: Upload): void {
  upload.cancel.abort();
  uploads.value = uploads.value.filter(({ key }) => key !== upload.key);
}

function begun(name: string): Upload {
  return { key: newKey(), name, progress: signal(0), cancel: new AbortController() };
}

async function finish(conversation: Conversation, upload: Upload, file: File): Promise<void> {
  const { files, head, startsIn, uploads } = conversation;
  const form = new FormData();
  form.set("workspace", head.value?.workspace ?? startsIn ?? "");
  form.set("file", file);
  try {
    const stored = await persist(() => post(form, upload));
    batch(() => {
      files.value = [...files.value, stored];
      dismiss(conversation, upload);
    });
  } catch (error) {
    const cause = explain(error);
    const refusal = cause.startsWith("“") ? cause : `“${file.name}” was not attached. ${cause}`;
    uploads.value = uploads.value.map((each) => (each === upload ? { ...each, refusal } : each));
  }
}

/** Not `fetch`, which tells nothing of an upload's progress. */
function post(form: FormData, { key, progress, cancel }: Upload): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    cancel.signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", "/api/v1/files/");
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.setRequestHeader("Idempotency-Key", key);
    request.upload.onprogress = ({ loaded, total }) => {
      progress.value = loaded / total;
    };
    request.onloadend = () => {
      const { status, response } = request;
      const fallback = status
        ? `The server answered with error ${status}.`
        : "It could not be sent.";
      if (status === 201) resolve(response);
      else reject(new ApiError(response?.code ?? "network", response?.message ?? fallback, status));
    };
    cancel.signal.onabort = () => {
      reject(cancel.signal.reason);
      request.abort();
    };
    request.send(form);
  });
}
