/** How each kind of artifact is drawn and named, and the line that describes a version. */

import { CodeXml, FileText, Film, Globe, Image, type LucideIcon, Table2 } from "lucide-preact";
import type { Schemas } from "../api/types";

export type Artifact = Schemas["Presented"];

export const KINDS: Record<Artifact["kind"], { icon: LucideIcon; one: string; many: string }> = {
  document: { icon: FileText, one: "Document", many: "Documents" },
  site: { icon: Globe, one: "Site", many: "Sites" },
  image: { icon: Image, one: "Image", many: "Images" },
  video: { icon: Film, one: "Video", many: "Videos" },
  code: { icon: CodeXml, one: "Code", many: "Code" },
  data: { icon: Table2, one: "Data", many: "Data" },
};

export function describe({ kind, version }: Artifact): string {
  return `${KINDS[kind].one} · Version ${version}`;
}

export function addressOf(conversation: string, { number }: Pick<Artifact, "number">): string {
  return `conversations/${conversation}/artifacts/${number}/`;
}
