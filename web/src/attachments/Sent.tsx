/** The files of a message. An image opens in the side panel, and anything else downloads. */

import { Download } from "lucide-preact";
import type { Attachment } from "../api/types";
import type { Conversation } from "../conversation/conversation";
import { showDetail } from "../panel/state";
import { address, Tile } from "./Tile";

type Props = { conversation: Conversation; files: Attachment[] };

export default function Sent({ conversation, files }: Props) {
  const show = (file: Attachment) =>
    showDetail(conversation, { key: file.id, title: file.name, content: <Picture file={file} /> });
  return (
    <ul class="attachments sent" aria-label="Attached files">
      {files.map((file) => (
        <li key={file.id}>
          {file.kind === "image" ? (
            <button type="button" class="attachment" onClick={() => show(file)}>
              <Tile file={file} />
            </button>
          ) : (
            <a class="attachment" href={address(file, "download")} download>
              <Tile file={file} />
            </a>
          )}
        </li>
      ))}
    </ul>
  );
}

function Picture({ file }: { file: Attachment }) {
  return (
    <figure class="attachment-picture">
      <img src={address(file, "picture")} alt={file.name} />
      <figcaption>
        {file.facts}
        <a class="button secondary small" href={address(file, "download")} download>
          <Download />
          Download
        </a>
      </figcaption>
    </figure>
  );
}
