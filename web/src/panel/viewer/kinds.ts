/** What a file's name says about how to show it. */

import {
  File,
  FileCode,
  FileImage,
  FileMusic,
  FilePlay,
  FileSpreadsheet,
  FileText,
  type LucideIcon,
} from "lucide-preact";

const KINDS = {
  image: { icon: FileImage, endings: "png jpg jpeg gif webp avif svg ico bmp" },
  video: { icon: FilePlay, endings: "mp4 webm mov" },
  audio: { icon: FileMusic, endings: "mp3 wav ogg m4a flac" },
  pdf: { icon: FileText, endings: "pdf" },
  page: { icon: FileCode, endings: "html htm" },
  markdown: { icon: FileText, endings: "md markdown" },
  table: { icon: FileSpreadsheet, endings: "csv tsv" },
  workbook: { icon: FileSpreadsheet, endings: "xlsx xlsm xls ods" },
  document: { icon: FileText, endings: "docx" },
};

/** Any other file is shown as text, if it turns out to be that. */
export type Kind = keyof typeof KINDS | "text";

export function endingOf(name: string): string {
  return name.match(/\.([^./]+)$/)?.[1]?.toLowerCase() ?? "";
}

export function kindOf(name: string): Kind {
  const ending = endingOf(name);
  const found = Object.entries(KINDS).find(([, { endings }]) =>
    endings.split(" ").includes(ending),
  );
  return (found?.[0] as Kind | undefined) ?? "text";
}

export function mayBeText(name: string): boolean {
  return ["text", "markdown", "table", "page"].includes(kindOf(name)) || endingOf(name) === "svg";
}

export function iconOf(name: string): LucideIcon {
  const kind = kindOf(name);
  return kind === "text" ? File : KINDS[kind].icon;
}

export function sizeInWords(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  const number = bytes / 1024 ** power;
  return `${Number(number.toFixed(number < 10 ? 1 : 0))} ${["B", "KB", "MB", "GB"][power]}`;
}
