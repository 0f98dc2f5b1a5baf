"""What is published about well-known models, for servers that say nothing about them."""

from providers.models import Provider

# Too small a window only makes a conversation feel full early; too large a one fails turns.
SAFE_WINDOW = 32_768
OLLAMA_WINDOW = 4_096  # Unless told otherwise, Ollama may silently drop what lies beyond this.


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
