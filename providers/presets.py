"""The providers that a site admin can pick by name."""

import os
from dataclasses import dataclass

from providers.models import Provider

Kind, Dialect = Provider.Kind, Provider.Dialect


@dataclass(frozen=True, slots=True)
class Preset:
    id: str
    name: str
    kind: str
    dialect: str = ""
    base_url: str = ""
    summary: str = ""
    key_variable: str = ""
    key_page: str = ""

    @property
    def hosted(self) -> bool:
        """Whether a company runs it at a fixed address, rather than the admin anywhere."""
        return bool(self.key_page)

    @property
    def key_found(self) -> bool:
        return bool(self.environment_key(self.base_url))

    def environment_key(self, base_url: str) -> str:
        """Return the key in the server's environment, but only for this preset's own address."""
        if not self.key_variable or base_url != self.base_url:
            return ""
        return os.environ.get(self.key_variable, "").strip()


def _compatible(dialect: Provider.Dialect, base_url: str, summary: str, **key: str) -> Preset:
    name = str(dialect.label)
    return Preset(dialect.value, name, Kind.COMPATIBLE, dialect.value, base_url, summary, **key)


PRESETS = (
    Preset(
        "anthropic",
        "Anthropic",
        Kind.ANTHROPIC,
        base_url="https://api.anthropic.com",
        summary="Claude models",
        key_variable="ANTHROPIC_API_KEY",
        key_page="https://platform.claude.com/settings/keys",
    ),
    Preset(
        "openai",
        "OpenAI",
        Kind.OPENAI,
        base_url="https://api.openai.com/v1",
        summary="GPT models",
        key_variable="OPENAI_API_KEY",
        key_page="https://platform.openai.com/api-keys",
    ),
    _compatible(
        Dialect.OPENROUTER,
        "https://openrouter.ai/api/v1",
        "Many makers, one key",
        key_variable="OPENROUTER_API_KEY",
        key_page="https://openrouter.ai/keys",
    ),
    _compatible(
        Dialect.DEEPSEEK,
        "https://api.deepseek.com",
        "DeepSeek models",
        key_variable="DEEPSEEK_API_KEY",
        key_page="https://platform.deepseek.com/api_keys",
    ),
    _compatible(
        Dialect.KIMI,
        "https://api.moonshot.ai/v1",
        "From Moonshot AI",
        key_variable="MOONSHOT_API_KEY",
        key_page="https://platform.moonshot.ai/console/api-keys",
    ),
    _compatible(
        Dialect.GLM,
        "https://api.z.ai/api/paas/v4",
        "From Z.ai",
        key_variable="ZAI_API_KEY",
        key_page="https://z.ai/manage-apikey/apikey-list",
    ),
    _compatible(Dialect.OLLAMA, "http://localhost:11434/v1", "Models you have pulled"),
    _compatible(Dialect.VLLM, "http://localhost:8000/v1", "Your GPU server"),
    _compatible(Dialect.LLAMACPP, "http://localhost:8080/v1", "A running llama-server"),
    Preset("other", "Other", Kind.COMPATIBLE, summary="Any OpenAI-compatible server"),
)
BY_ID = {preset.id: preset for preset in PRESETS}


def preset_of(provider: Provider) -> Preset:
    if provider.kind == Kind.COMPATIBLE:
        return BY_ID[provider.dialect or "other"]
    return BY_ID[provider.kind]


def preset_at(kind: str, base_url: str) -> Preset:
    """Return the preset that an address suggests."""
    if kind != Kind.COMPATIBLE:
        return BY_ID[kind]
    # Anything may listen on ports 8000 and 8080, so those say nothing about the server.
    telling = (p for p in PRESETS if p.kind == kind and (p.hosted or p.dialect == Dialect.OLLAMA))
    plain = base_url.replace("//127.0.0.1:", "//localhost:").removesuffix("/v1")
    return next((p for p in telling if p.base_url.removesuffix("/v1") == plain), BY_ID["other"])
