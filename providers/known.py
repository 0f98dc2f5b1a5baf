"""What is published about well-known models, for servers that say nothing about them."""

import re

from providers.models import Provider

# Too small a window only makes a conversation feel full early; too large a one fails turns.
SAFE_WINDOW = 32_768
OLLAMA_WINDOW = 4_096  # Unless told otherwise, Ollama may silently drop what lies beyond this.
# A wrong yes fails turns, and a wrong no only asks an admin to tick a box.
MULTIMODAL = re.compile(r"claude|gemini|gpt-(4o|4\.1|[5-9])|^o[134](-pro)?$|^o4-mini")
VISUAL = re.compile(r"vision|llava|pixtral|-vl\b|\dvl\b|llama-?4|kimi-k(2\.[5-9]|3)|glm-[\d.]+v")


def known_senses(provider: Provider, name: str) -> dict[str, bool]:
    """Return whether a model is known to read images and PDFs."""
    family = name.lower().rpartition("/")[2]
    multimodal = bool(MULTIMODAL.search(family))
    # A gateway may not pass a PDF on, though the model behind it could read one.
    direct = provider.kind != Provider.Kind.COMPATIBLE or provider.dialect == "openrouter"
    return {
        "reads_images": multimodal or bool(VISUAL.search(family)),
        "reads_pdfs": multimodal and direct,
    }


def known_window(provider: Provider, name: str) -> int:
    """Return the published window of a model, or else a safe one."""
    if provider.dialect == Provider.Dialect.OLLAMA:
        return OLLAMA_WINDOW
    if provider.dialect in (Provider.Dialect.VLLM, Provider.Dialect.LLAMACPP):
        return SAFE_WINDOW  # Whoever started the server chose its window, not the model's maker.

    from genai_prices.data_snapshot import get_snapshot  # Large, and seldom needed.

    for base_url in (provider.base_url, None):
        try:
            _, model = get_snapshot().find_provider_model(name, None, None, base_url)
        except LookupError:
            continue
        if model.context_window:
            return model.context_window
    return SAFE_WINDOW
