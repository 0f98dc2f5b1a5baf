"""Turns a request's effort and length into what each dialect wants to be told."""

from typing import Any, cast

from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.anthropic import ANTHROPIC_THINKING_BUDGET_MAP
from pydantic_ai.settings import ModelSettings, ThinkingLevel

from providers.estimate import estimate_request
from providers.exchange import Endpoint, Request
from providers.wire.dialects import SELF_HOSTED, Dialect, dialect_of

_ANSWER_TOKENS = 32_000
# The estimate errs high, and calls a window full long before it is. So an answer always gets this
# much, and the provider says when there is really no room.
_LEAST_ROOM, _LEAST_SHARE = 256, 16
_SMALLEST_LIMIT = 16  # Responses refuses less.
_SMALLEST_BUDGET = 1024
# These need a limit, or default to one that cuts a long file short. Others use what room is left.
_ALWAYS_LIMITED = (Dialect.DEEPSEEK, Dialect.KIMI)

Settings = dict[str, Any]


def settings_for(endpoint: Endpoint, request: Request, profile: ModelProfile) -> ModelSettings:
    dialect = dialect_of(endpoint)
    level = cast(ThinkingLevel, request.effort != "off" and request.effort)
    if dialect is Dialect.ANTHROPIC:
        return cast(ModelSettings, _anthropic(endpoint, request, profile, level))
    if dialect is Dialect.RESPONSES:
        settings = _responses(profile, level)
    else:
        settings = _chat(dialect, request, profile, level)
    if request.max_tokens or dialect in _ALWAYS_LIMITED:
        settings["max_tokens"] = _limit(endpoint, request, _ANSWER_TOKENS)
    return cast(ModelSettings, settings)


def _limit(endpoint: Endpoint, request: Request, usual: int) -> int:
    """Return an output limit that fits beside the prompt, since some servers count both."""
    wanted = request.max_tokens or min(usual, endpoint.window // 2)
    room = endpoint.window - estimate_request(request)
    least = max(_LEAST_ROOM, endpoint.window // _LEAST_SHARE)
    return min(max(wanted, _SMALLEST_LIMIT), max(room, least))


def _anthropic(
    endpoint: Endpoint, request: Request, profile: ModelProfile, level: ThinkingLevel
) -> Settings:
    budget = ANTHROPIC_THINKING_BUDGET_MAP[level] if level else 0
    most = cast(int | None, profile.get("anthropic_max_output_tokens")) or _ANSWER_TOKENS
    limit = _limit(endpoint, request, min(_ANSWER_TOKENS + budget, most))
    # Writing to the cache costs extra, and nothing follows a side call to read it.
    settings: Settings = {"thinking": level, "max_tokens": limit, "cache": bool(request.tools)}
    if not profile.get("anthropic_supports_adaptive_thinking"):
        budget = budget if budget + _SMALLEST_BUDGET <= limit else min(budget, limit // 2)
        if budget >= _SMALLEST_BUDGET:
            settings["anthropic_thinking"] = {"type": "enabled", "budget_tokens": budget}
        else:
            settings["thinking"] = False
    elif profile.get("anthropic_binds_thinking_blocks") and (
        level or profile.get("thinking_always_enabled")
    ):
        # Asked for up front, or the library would find out by a failed request and retry unseen.
        settings["thinking"] = level or "low"
        settings["anthropic_thinking"] = {
            "type": "adaptive",
            "display": "summarized",
            "block_binding": {"prefix_mismatch_behavior": "drop_block"},
        }
    return settings


def _responses(profile: ModelProfile, level: ThinkingLevel) -> Settings:
    settings: Settings = {"thinking": level, "openai_store": False}
    if level and profile.get("supports_thinking"):
        settings["openai_reasoning_summary"] = "auto"
    return settings


def _chat(
    dialect: Dialect, request: Request, profile: ModelProfile, level: ThinkingLevel
) -> Settings:
    if dialect in SELF_HOSTED or dialect is Dialect.GENERIC:
        return _any_model(dialect, level)
    if request.tools and profile.get("openai_chat_function_tools_require_reasoning_off"):
        return {"thinking": False}
    if dialect is Dialect.DEEPSEEK:
        switch = {"type": "enabled" if level else "disabled"}
        return {"thinking": level, "extra_body": {"thinking": switch}}
    if dialect is Dialect.KIMI and level == "medium" and profile.get("thinking_always_enabled"):
        return {"thinking": "high"}  # Kimi K3 has no medium.
    if dialect is Dialect.OPENROUTER and request.tools and profile.get("supports_cache"):
        return {"thinking": level, "cache": True}  # Claude caches only when asked, here too.
    return {"thinking": level}


def _any_model(dialect: Dialect, level: ThinkingLevel) -> Settings:
    """Set effort on a server whose models the library cannot know by name."""
    settings: Settings = {}
    if level:
        settings["openai_reasoning_effort"] = "high" if level == "max" else level
    elif dialect is Dialect.OLLAMA:  # Many other servers refuse the word.
        settings["openai_reasoning_effort"] = "none"
    if dialect in (Dialect.VLLM, Dialect.LLAMACPP):
        settings["extra_body"] = {"chat_template_kwargs": {"enable_thinking": bool(level)}}
    return settings
