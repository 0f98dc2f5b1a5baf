/** The small tile that stands for a provider. */

import {
  Asterisk,
  Box,
  Cpu,
  Fish,
  Hexagon,
  type LucideIcon,
  Moon,
  Plug,
  Sparkles,
  SquareTerminal,
  Waypoints,
  Zap,
} from "lucide-preact";

const ICONS: Record<string, LucideIcon> = {
  anthropic: Asterisk,
  openai: Hexagon,
  openrouter: Waypoints,
  deepseek: Fish,
  kimi: Moon,
  glm: Sparkles,
  ollama: Box,
  vllm: Zap,
  llamacpp: SquareTerminal,
  local: Cpu,
};

export function Mark({ of }: { of: string }) {
  const Icon = ICONS[of] ?? Plug;
  return (
    <span class="models-mark">
      <Icon />
    </span>
  );
}
