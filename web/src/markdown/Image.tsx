/** An image in a reply. Fetching one could carry secrets away in its address, so it is a link. */

import { ImageIcon } from "lucide-preact";

export function Image({ address, description }: { address: string; description: string }) {
  if (address.startsWith("data:image/")) return <img src={address} alt={description} />;
  const host = address.match(/^https?:\/\/(?:[^/\\?#]*@)?([^/\\?#]+)/i)?.[1];
  return (
    <a
      class="image-link"
      href={host && address}
      title={address}
      target="_blank"
      rel="noopener noreferrer"
    >
      <ImageIcon />
      {description || "Image"}
      <span class="muted">{host ?? address}</span>
    </a>
  );
}
