/** A version of an artifact, as a card that opens it in the panel and downloads it. */

import { Download } from "lucide-preact";
import type { Conversation } from "../conversation/conversation";
import { showDetail } from "../panel/state";
import type { EntryProps } from "../timeline/Timeline";
import { lazy } from "../ui/lazy";
import { type Artifact, addressOf, describe, KINDS } from "./kinds";
import "./artifacts.css";

const ArtifactView = lazy(() => import("./ArtifactView"));

export function showArtifact(conversation: Conversation, artifact: Artifact): void {
  const { number, version, title } = artifact;
  const content = <ArtifactView conversation={conversation} artifact={artifact} />;
  showDetail(conversation, { key: `artifact/${number}/${version}`, title, content });
}

type Props = { conversation: string; artifact: Artifact };

export function ArtifactCard(props: Props & { note?: string; onOpen: () => void }) {
  const { conversation, artifact, note, onOpen } = props;
  const Icon = KINDS[artifact.kind].icon;
  return (
    <div class="artifact card">
      <button type="button" onClick={onOpen}>
        <span class="artifact-icon">
          <Icon />
        </span>
        <span class="artifact-text">
          <strong class="truncate">{artifact.title}</strong>
          <small class="truncate">{[describe(artifact), note].filter(Boolean).join(" · ")}</small>
        </span>
      </button>
      <DownloadLink conversation={conversation} artifact={artifact} />
    </div>
  );
}

/** The card of an artifact of the open conversation. */
export function OwnCard(props: { conversation: Conversation; artifact: Artifact }) {
  const { conversation, artifact } = props;
  return (
    <ArtifactCard
      conversation={conversation.id.value ?? ""}
      artifact={artifact}
      onOpen={() => showArtifact(conversation, artifact)}
    />
  );
}

/** It stands on the timeline in place of the call that presented the artifact. */
export function Presented({ entry: { artifact, blocks }, conversation }: EntryProps) {
  if (!artifact) return null;
  return (
    <>
      {blocks[0]?.name === "generate_image" && (
        <button
          type="button"
          class="generated"
          onClick={() => showArtifact(conversation, artifact)}
        >
          <img
            src={downloadOf(conversation.id.value ?? "", artifact)}
            alt={`Generated image: ${artifact.title}`}
            loading="lazy"
          />
        </button>
      )}
      <OwnCard conversation={conversation} artifact={artifact} />
    </>
  );
}

function downloadOf(conversation: string, artifact: Artifact): string {
  return `/api/v1/${addressOf(conversation, artifact)}download/?version=${artifact.version}`;
}

export function DownloadLink({ conversation, artifact }: Props) {
  return (
    <a
      class="button ghost small icon"
      href={downloadOf(conversation, artifact)}
      download
      title="Download"
      aria-label={`Download ${artifact.title}`}
    >
      <Download />
    </a>
  );
}
