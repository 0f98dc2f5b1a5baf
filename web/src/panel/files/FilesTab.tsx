/** The Files tab. */

import type { Conversation } from "../../conversation/conversation";
import { FolderView } from "./FolderView";

export function FilesTab({ conversation }: { conversation: Conversation }) {
  return <FolderView conversation={conversation} />;
}
