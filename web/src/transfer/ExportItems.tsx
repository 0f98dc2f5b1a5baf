/** The menu items that download a conversation. */

import { FileBraces, FileDown } from "lucide-preact";
import { ROOT } from "../api/client";
import { privateUse } from "../memories/privateUse";
import { MenuItem } from "../ui/Menu";
import { toast } from "../ui/Toasts";

export function ExportItems({ id }: { id: string }) {
  const download = (format: string) => () => {
    const link = document.createElement("a");
    link.href = `${ROOT}conversations/${id}/export/?format=${format}`;
    link.download = ""; // So that a refusal cannot take the place of the app.
    link.click();
    privateUse(id).then(
      ({ notice }) => notice && toast(notice, "warning"),
      () => {}, // The download fails too, and says so.
    );
  };
  return (
    <>
      <MenuItem icon={FileDown} onSelect={download("markdown")}>
        Export as Markdown
      </MenuItem>
      <MenuItem icon={FileBraces} onSelect={download("json")}>
        Export as JSON
      </MenuItem>
    </>
  );
}
