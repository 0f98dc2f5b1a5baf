/** The Files tab. */

import { ArtifactList } from "../../artifacts/ArtifactList";
import type { Conversation } from "../../conversation/conversation";
import { FolderView } from "./FolderView";

export function FilesTab({ conversation }: { conversation: Conversation }) {
  return (
    <>
      {conversation.id.value && <ArtifactList conversation={conversation} />}
      <FolderView conversation={conversation} />
    </>
  );
}
