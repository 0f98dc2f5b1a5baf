"""Builds the library's model for an endpoint."""

from collections.abc import Callable
from functools import lru_cache

from openai import AsyncOpenAI
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.models.openrouter import OpenRouterModel
from pydantic_ai.models.zai import ZaiModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import Provider
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.deepseek import DeepSeekProvider
from pydantic_ai.providers.moonshotai import MoonshotAIProvider
from pydantic_ai.providers.ollama import OllamaProvider
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.providers.openrouter import OpenRouterProvider
from pydantic_ai.providers.vllm import VLLMProvider
from pydantic_ai.providers.zai import ZaiProvider

from providers.exchange import Endpoint, Replied, Request
from providers.wire.clients import anthropic_client, openai_client
from providers.wire.dialects import Dialect, address_of, dialect_of
from providers.wire.tools import adapt_once

_PROVIDERS: dict[Dialect, Callable[..., Provider[AsyncOpenAI]]] = {
    Dialect.GPT: OpenAIProvider,
    Dialect.DEEPSEEK: DeepSeekProvider,
    Dialect.KIMI: MoonshotAIProvider,
    Dialect.GLM: ZaiProvider,
    Dialect.OPENROUTER: OpenRouterProvider,
    Dialect.OLLAMA: OllamaProvider,
    Dialect.VLLM: VLLMProvider,
}


def model_for(endpoint: Endpoint, request: Request, signer: str) -> Model:
    return _model(endpoint, _thinking_field(dialect_of(endpoint), request, signer))


def _thinking_field(dialect: Dialect, request: Request, signer: str) -> str:
    """Return the Chat Completions field in which thinking goes back: the one it came in."""
    if dialect is Dialect.OLLAMA:
        return "reasoning"
    if dialect in (Dialect.GENERIC, Dialect.VLLM):
        for turn in request.history:
            if isinstance(turn, Replied) and turn.signer == signer:
                for block in turn.blocks:
                    if block["type"] == "thinking":
                        came_in = block.get("wire", {}).get("id")
                        return "reasoning" if came_in == "reasoning" else "reasoning_content"
    return "reasoning_content"


@lru_cache(maxsize=256)
def _model(endpoint: Endpoint, thinking_field: str) -> Model:
    return adapt_once(_build(endpoint, thinking_field))


def _build(endpoint: Endpoint, thinking_field: str) -> Model:
    dialect, name = dialect_of(endpoint), endpoint.model
    if dialect is Dialect.ANTHROPIC:
        anthropic = AnthropicProvider(anthropic_client=anthropic_client(address_of(endpoint)))
        return AnthropicModel(name, provider=anthropic)
    client = openai_client(address_of(endpoint))
    if dialect is Dialect.RESPONSES:
        return OpenAIResponsesModel(name, provider=OpenAIProvider(openai_client=client))
    if dialect in _PROVIDERS:
        provider = _PROVIDERS[dialect](openai_client=client)
    else:
        provider = OpenAICompatibleProvider(dialect.value, openai_client=client)
    profile = _chat_profile(dialect, thinking_field)
    if dialect is Dialect.OPENROUTER:
        return OpenRouterModel(name, provider=provider, profile=profile)
    model = ZaiModel if dialect is Dialect.GLM else OpenAIChatModel
    return model(name, provider=provider, profile=profile)


def _chat_profile(dialect: Dialect, thinking_field: str) -> OpenAIModelProfile:
    # Taking the last usage is right whether it comes once or as a running total.
    profile = OpenAIModelProfile(openai_chat_streaming_repeats_usage_totals=True)
    if dialect in (Dialect.GPT, Dialect.OPENROUTER):
        return profile
    profile["openai_chat_supports_max_completion_tokens"] = False
    profile["openai_chat_thinking_field"] = thinking_field
    profile["openai_chat_send_back_thinking_parts"] = "field"
    profile["openai_system_prompt_role"] = "system"
    if dialect in (Dialect.DEEPSEEK, Dialect.KIMI):
        profile["openai_chat_thinking_requires_field_on_tool_calls"] = True
        profile["thinking_enabled_by_default"] = True
    return profile
