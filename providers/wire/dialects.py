"""Works out which kind of server an endpoint is, and where it listens."""

from enum import StrEnum
from functools import lru_cache
from urllib.parse import urlsplit

from providers.exchange import Endpoint


class Dialect(StrEnum):
    """A set of wire rules. All but the first two speak Chat Completions."""

    ANTHROPIC = "anthropic"
    RESPONSES = "responses"
    GPT = "gpt"
    DEEPSEEK = "deepseek"
    KIMI = "kimi"
    GLM = "glm"
    OPENROUTER = "openrouter"
    OLLAMA = "ollama"
    VLLM = "vllm"
    LLAMACPP = "llamacpp"
    GENERIC = "generic"

    @property
    def is_chat(self) -> bool:
        return self not in (Dialect.ANTHROPIC, Dialect.RESPONSES)


SELF_HOSTED = (Dialect.VLLM, Dialect.LLAMACPP, Dialect.OLLAMA)

_KINDS = {"anthropic": Dialect.ANTHROPIC, "openai": Dialect.RESPONSES}
_FAMILIES = (Dialect.DEEPSEEK, Dialect.KIMI, Dialect.GLM, Dialect.GPT)
_OLLAMA_PORT = ":11434"
_HOSTS = {
    "api.openai.com": Dialect.GPT,
    "api.deepseek.com": Dialect.DEEPSEEK,
    "api.moonshot.ai": Dialect.KIMI,
    "api.moonshot.cn": Dialect.KIMI,
    "api.z.ai": Dialect.GLM,
    "open.bigmodel.cn": Dialect.GLM,
    "openrouter.ai": Dialect.OPENROUTER,
}


@lru_cache(maxsize=256)
def dialect_of(endpoint: Endpoint) -> Dialect:
    """Return the configured dialect, or else what the address and model name suggest."""
    if endpoint.kind in _KINDS:
        return _KINDS[endpoint.kind]
    if endpoint.dialect:
        return Dialect(endpoint.dialect)
    host, model = urlsplit(endpoint.base_url).netloc.lower(), endpoint.model.lower()
    if host in _HOSTS:
        return _HOSTS[host]
    if host.endswith(_OLLAMA_PORT):
        return Dialect.OLLAMA
    # The server's rules outrank the model's: DeepSeek's weights on vLLM follow vLLM.
    for server in SELF_HOSTED:
        if server in host or server in model:
            return server
    if model.endswith(".gguf"):
        return Dialect.LLAMACPP
    if "/" in model or model.startswith("gpt-oss"):  # Open weights, served by anybody.
        return Dialect.GENERIC
    return next((family for family in _FAMILIES if model.startswith(family)), Dialect.GENERIC)


def address_of(endpoint: Endpoint) -> str:
    """Return the base URL as the endpoint's SDK wants it."""
    address = endpoint.base_url.strip().rstrip("/")
    return address.removesuffix("/v1") if dialect_of(endpoint) is Dialect.ANTHROPIC else address
