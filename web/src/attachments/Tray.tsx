/** The draft's files, over the composer's text, with whatever must be known before sending them. */

import { X } from "lucide-preact";
import type { Attachment } from "../api/types";
import { focusComposer } from "../chat/Composer";
import { selectedModel } from "../chat/Pickers";
import type { Conversation, Upload } from "../conversation/conversation";
import { findProject, routeProject } from "../projects/projects";
import { IconButton } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Spinner } from "../ui/Spinner";
import { unreadable } from "./draft";
import { Tile } from "./Tile";
import { dismiss } from "./uploading";

type Props = { conversation: Conversation };

const listed = new Intl.ListFormat("en", { type: "disjunction" });

export default function Tray({ conversation }: Props) {
  const { files, uploads } = conversation;
  const held = unreadable(conversation);
  const remove = (file: Attachment) => {
    files.value = files.value.filter((each) => each !== file);
  };
  return (
    <div class="attachment-tray">
      <ul class="attachments" aria-label="Files to send">
        {files.value.map((file) => (
          <li key={file.id} class="attachment" data-held={held.includes(file)}>
            <Tile file={file} />
            <Remove label={`Remove ${file.name}`} action={() => remove(file)} />
          </li>
        ))}
        {uploads.value
          .filter(({ refusal }) => !refusal)
          .map((upload) => (
            <Uploading key={upload.key} conversation={conversation} upload={upload} />
          ))}
      </ul>
      {uploads.value
        .filter(({ refusal }) => refusal)
        .map((upload) => (
          <Notice
            key={upload.key}
            tone="error"
            actions={<Remove label="Dismiss" action={() => dismiss(conversation, upload)} />}
          >
            {upload.refusal}
          </Notice>
        ))}
      {held.length > 0 && (
        <Notice tone="warning">
          {selectedModel(conversation)?.label} cannot read{" "}
          {listed.format(held.map(({ name }) => `“${name}”`))}. Pick a model that reads{" "}
          {held.some(({ kind }) => kind === "image") ? "images" : "scanned PDFs"}, or remove{" "}
          {held.length > 1 ? "them" : "it"}.
        </Notice>
      )}
      {files.value.length > 0 && <Consent conversation={conversation} />}
    </div>
  );
}

function Remove({ label, action }: { label: string; action: () => void }) {
  const onClick = () => {
    focusComposer();
    action();
  };
  return <IconButton small icon={X} label={label} onClick={onClick} />;
}

function Uploading({ conversation, upload }: Props & { upload: Upload }) {
  const { name, progress } = upload;
  return (
    <li class="attachment">
      <span class="attachment-mark">
        <Spinner />
      </span>
      <span class="attachment-words">
        <span class="truncate">{name}</span>
        <small>
          {progress.value < 1 ? `Uploading, ${Math.floor(progress.value * 100)}%` : "Reading"}
        </small>
      </span>
      <Remove label={`Cancel ${name}`} action={() => dismiss(conversation, upload)} />
    </li>
  );
}

function Consent({ conversation: { copyFiles, head } }: Props) {
  const project = head.value ? findProject(head.value.project) : routeProject.value;
  if (!project?.open || (head.value?.open ?? project.opens_conversations)) return null;
  if (head.value ? head.value.checkout : project.connected) return null; // Only its readers see its files.
  const toggle = () => {
    copyFiles.value = !copyFiles.value;
  };
  return (
    <label class="attachment-consent">
      <input type="checkbox" checked={copyFiles.value} onChange={toggle} />
      <span>
        Copy into the project’s folder, which the whole workspace can see. Without a copy the agent
        can read the files, but not compute on them.
      </span>
    </label>
  );
}
