"""Chat Completions, with the rules of whichever server the model's name suggests."""

from collections.abc import Iterator

from tests.scripted import rules
from tests.scripted.rules import Frame, RefusalError, require, text_of
from tests.scripted.steps import Json, Reply, pieces

error = rules.openai_error
quota = rules.openai_quota

_SERVERS = ("ollama", "vllm", "llamacpp", "deepseek", "kimi", "glm", "gpt")
_FINISH = {
    "length": "length",
    "window": "model_context_window_exceeded",
    "refusal": "content_filter",
}


def _server(body: Json) -> str:
    return next((name for name in _SERVERS if name in body["model"].lower()), "")


def turns(body: Json) -> list[tuple[str, str]]:
    return [(message["role"], text_of(message.get("content"))) for message in body["messages"]]


def check(body: Json) -> None:
    functions = [tool["function"] for tool in body.get("tools", [])]
    rules.require_tools([(function["name"], function["parameters"]) for function in functions])
    _check_settings(body)
    waiting, previous = set(), "system"
    for position, message in enumerate(body["messages"]):
        role = message["role"]
        if role == "tool":
            require(message["tool_call_id"] in waiting, "A tool message answers no call.")
            waiting.remove(message["tool_call_id"])
        else:
            require(not waiting, f"No tool message answers {waiting}.")
        if role in ("system", "developer"):
            require(position == 0, "The system message must be at the beginning.")
        elif role != "tool":
            opens_badly = (previous, role) in (("system", "assistant"), ("developer", "assistant"))
            require(role != previous and not opens_badly, "Roles must alternate.")
            said = text_of(message.get("content")).strip()
            require(said or message.get("tool_calls"), f"Message {position} is empty.")
            waiting = _check_calls(body, message)
        previous = role
    require(previous in ("user", "tool") and not waiting, "The last message asks for nothing.")


def _check_settings(body: Json) -> None:
    model, effort, server = body["model"], body.get("reasoning_effort"), _server(body)
    if model.startswith("gpt-5"):
        require("max_tokens" not in body, "Use max_completion_tokens.")
        require(effort in (None, "none") or "tools" not in body, "Use /v1/responses for effort.")
    require(not (effort and model.startswith("gpt-4")), "Unrecognized: reasoning_effort.")
    require(effort != "none" or server != "kimi", "Unsupported reasoning_effort.")
    if server in ("ollama", "deepseek"):
        require("max_completion_tokens" not in body, "Use max_tokens.")


def _check_calls(body: Json, message: Json) -> set[str]:
    calls = message.get("tool_calls", [])
    for call in calls:
        require(0 < len(call["id"]) <= (256 if _server(body) == "kimi" else 40), "Invalid id.")
        rules.require_name(call["function"]["name"])
        rules.require_object(call["function"]["arguments"])
    thinks = body.get("thinking", {}).get("type") != "disabled"
    if calls and thinks and _server(body) in ("deepseek", "kimi"):
        require("reasoning_content" in message, "reasoning_content is missing.")
    ids = {call["id"] for call in calls}
    require(len(ids) == len(calls), "Call ids must be unique.")
    return ids


def fit(body: Json, used: int, window: int) -> int:
    """Return how many tokens of the prompt are read, or refuse it as too long."""
    if _server(body) == "ollama":
        return used if used <= window else window // 2  # It drops the rest without a word.
    reserved = body.get("max_tokens", 0) if _server(body) in ("vllm", "deepseek") else 0
    if used + reserved > window:
        raise overflow(body, used + reserved, window)
    return used


def overflow(body: Json, used: int, window: int) -> RefusalError:
    usual = f"This model's maximum context length is {window} tokens. You requested {used}."
    match _server(body):
        case "kimi":
            return RefusalError(f"Your request exceeded model token limit: {window}")
        case "glm":
            return RefusalError("Prompt exceeds max length", details={"code": "1261"})
        case "llamacpp":
            details = {"type": "exceed_context_size_error", "code": 500}
            return RefusalError("the request exceeds the available context size", 500, details)
        case "vllm" | "deepseek":
            return RefusalError(usual)
    return RefusalError(usual, details={"code": "context_length_exceeded"})


def stream_error() -> Json:
    return error(RefusalError("The server had an error.", 500))


def _envelope(reply: Reply, kind: str, choices: list[Json], *, usage: bool) -> Json:
    envelope = {"id": reply.id, "object": kind, "created": 1, "model": reply.model}
    if "/" in reply.model:  # OpenRouter, which says who served the model.
        envelope["provider"] = "Scripted"
    counts = {
        "prompt_tokens": reply.input_tokens,
        "completion_tokens": reply.output_tokens,
        "total_tokens": reply.input_tokens + reply.output_tokens,
        "prompt_tokens_details": {"cached_tokens": reply.step.get("cached", 0)},
    }
    return envelope | {"choices": choices, "usage": counts if usage else None}


def _finish_reason(reply: Reply) -> str:
    return _FINISH.get(reply.step.get("stop", ""), "tool_calls" if reply.calls else "stop")


def whole(body: Json, reply: Reply) -> Json:
    message = {"role": "assistant", "content": "".join(reply.texts)}
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(reply)}
    return _envelope(reply, "chat.completion", [choice], usage=not reply.has("no_usage"))


def frames(body: Json, reply: Reply) -> Iterator[Frame]:
    def chunk(delta: Json, finish: str | None = None) -> Json:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return _envelope(reply, "chat.completion.chunk", choices, usage=running_totals)

    running_totals = reply.has("cumulative_usage")
    thinking_field = "reasoning" if _server(body) in ("ollama", "vllm") else "reasoning_content"
    yield Frame(chunk({"role": "assistant", "content": ""}))
    yield from (Frame(chunk({thinking_field: piece}), True) for piece in reply.thoughts)
    yield from (Frame(chunk({"content": piece}), True) for piece in reply.texts)
    for number, (call_id, name, arguments) in enumerate(reply.calls):
        index = {"index": 0 if reply.has("same_index") else number}
        head = {"type": "function", "function": {"name": name, "arguments": ""}}
        if not reply.has("no_ids"):
            head["id"] = call_id
        for part in [head, *({"function": {"arguments": piece}} for piece in pieces(arguments))]:
            yield Frame(chunk({"tool_calls": [index | part]}), True)
    if not reply.has("no_finish_reason"):
        yield Frame(chunk({}, _finish_reason(reply)))
    if body.get("stream_options", {}).get("include_usage") and not reply.has("no_usage"):
        yield Frame(_envelope(reply, "chat.completion.chunk", [], usage=True))
