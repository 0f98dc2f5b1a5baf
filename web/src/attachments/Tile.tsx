/** What stands for a file: its thumbnail or icon, its name, and a few words about it. */

import { File, FileSpreadsheet, FileText, type LucideIcon } from "lucide-preact";
import type { Attachment } from "../api/types";
import "./attachments.css";

const ICONS: Record<string, LucideIcon> = {
  table: FileSpreadsheet,
  pdf: FileText,
  document: FileText,
};

export function address({ id }: Attachment, form: "picture" | "download"): string {
  return `/api/v1/files/${id}/${form}/`;
}

export function Tile({ file }: { file: Attachment }) {
  const Icon = ICONS[file.kind] ?? File;
  return (
    <>
      <span class="attachment-mark">
        {file.kind === "image" ? <img src={address(file, "picture")} alt="" /> : <Icon />}
      </span>
      <span class="attachment-words" title={`${file.name}\n${file.facts}`}>
        <span class="truncate">{file.name}</span>
        <small class="truncate">{file.facts}</small>
      </span>
    </>
  );
}
