/** Buttons. A link takes the same look with `class="button secondary"`. */

import type { LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes } from "preact";
import { Spinner } from "./Spinner";

export type ButtonProps = Omit<ButtonHTMLAttributes, "class"> & {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
  /** Shows a spinner in place of the icon, and takes no clicks. */
  busy?: boolean;
  class?: string;
};

export function Button({
  variant = "secondary",
  small,
  icon: Icon,
  busy,
  disabled,
  class: extra = "",
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${variant} ${small ? "small" : ""} ${extra}`}
      disabled={busy || disabled}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  class: extra = "",
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button variant="ghost" class={`icon ${extra}`} aria-label={label} title={label} {...rest} />
  );
}
