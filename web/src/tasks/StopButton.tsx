/** A button that stops something, and so is about to go away. */

import { Square } from "lucide-preact";
import { Button, type ButtonProps } from "../ui/Button";

export function StopButton({ stop, ...rest }: ButtonProps & { stop: () => void }) {
  const onClick = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    // If the focus fell out of the panel, Esc would stop the turn instead of closing the panel.
    currentTarget.closest<HTMLElement>(".panel, .scroller")?.focus({ preventScroll: true });
    stop();
  };
  return <Button small icon={Square} onClick={onClick} {...rest} />;
}
