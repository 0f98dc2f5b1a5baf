"""Anthropic's Messages, with signed thinking."""

import json
import re
from collections.abc import Iterator

from tests.scripted import rules
from tests.scripted.rules import Frame, RefusalError, content_blocks, require, text_of
from tests.scripted.steps import Json, Reply, pieces

_STOP = {"length": "max_tokens", "window": "model_context_window_exceeded", "refusal": "refusal"}
_ERRORS = {
    401: "authentication_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


def turns(body: Json) -> list[tuple[str, str]]:
    return [(message["role"], text_of(message["content"])) for message in body["messages"]]


def check(body: Json) -> None:
    rules.require_tools([(tool["name"], tool["input_schema"]) for tool in body.get("tools", [])])
    _check_settings(body)
    roles = [message["role"] for message in body["messages"]]
    require(roles == ["user", "assistant"] * (len(roles) // 2) + ["user"], "Roles must alternate.")
    waiting, seen = [], set()
    for message in body["messages"]:
        blocks = content_blocks(message["content"])
        require(blocks, "A message must have content.")
        answered = [block.get("tool_use_id") for block in blocks[: len(waiting)]]
        require(sorted(map(str, answered)) == sorted(waiting), "Results must follow their calls.")
        for block in blocks:
            _check_block(body, block)
        rest, waiting = blocks[len(waiting) :], []
        for block in rest:
            require(block["type"] != "tool_result", "A result answers no call.")
            require(block["type"] == "tool_use" or not waiting, "Nothing may follow the calls.")
            if block["type"] == "tool_use":
                require(block["id"] not in seen, "Call ids must be unique.")
                seen.add(block["id"])
                waiting.append(block["id"])
        require(blocks[-1]["type"] != "thinking", "A message cannot end with thinking.")


def _check_settings(body: Json) -> None:
    thinking, model = body.get("thinking", {}), body["model"]
    require(body["max_tokens"] > 0, "max_tokens must be positive.")
    if thinking.get("type") == "enabled":
        require(1024 <= thinking["budget_tokens"] < body["max_tokens"], "Invalid budget_tokens.")
    refused = ("enabled", "disabled") if "opus-5" in model else ("adaptive",) * ("-4-5" in model)
    require(thinking.get("type") not in refused, f"{model} does not take {thinking}.")
    require(json.dumps(body).count('"cache_control": {') <= 4, "More than 4 cache marks.")
    for block in content_blocks(body.get("system")):
        _check_block(body, block)


def _check_block(body: Json, block: Json) -> None:
    match block["type"]:
        case "text":
            require(block["text"].strip(), "Text blocks must contain non-whitespace text.")
        case "thinking":
            require(block["signature"] == _signature(body, block["thinking"]), "Invalid signature.")
        case "tool_use":
            rules.require_name(block["id"], 256)
            rules.require_name(block["name"])
            require(isinstance(block["input"], dict), "Input must be an object.")
        case "tool_result":
            require(block.get("content") or not block.get("is_error"), "An error cannot be empty.")
            for inner in content_blocks(block.get("content")):
                _check_block(body, inner)


def _signature(body: Json, thinking: str) -> str:
    """From version 5, thinking is also bound to the prompt and tools that it was made under."""
    bound = [text_of(body.get("system")), [tool["name"] for tool in body.get("tools", [])]]
    return rules.sign(body["model"], thinking, re.search(r"[a-z]-5", body["model"]) and bound)


def fit(body: Json, used: int, window: int) -> int:
    if used > window:
        raise overflow(body, used, window)
    if used + body["max_tokens"] > window and "claude-3" in body["model"]:
        raise RefusalError(f"input length and `max_tokens` exceed context limit: {window}")
    return used


def overflow(body: Json, used: int, window: int) -> RefusalError:
    return RefusalError(f"prompt is too long: {used} tokens > {window} maximum")


def quota() -> RefusalError:
    return RefusalError("Your credit balance is too low to access the Anthropic API.")


def error(refusal: RefusalError) -> Json:
    kind = _ERRORS.get(refusal.status, "invalid_request_error")
    return {"type": "error", "error": {"type": kind, "message": refusal.message}}


def stream_error() -> Json:
    return error(RefusalError("Overloaded", 529))


def _stop_reason(reply: Reply) -> str:
    return _STOP.get(reply.step.get("stop", ""), "tool_use" if reply.calls else "end_turn")


def whole(body: Json, reply: Reply) -> Json:
    cached = reply.step.get("cached", 0)
    return {
        "id": f"msg_{reply.id}",
        "type": "message",
        "role": "assistant",
        "model": reply.model,
        "content": content_blocks("".join(reply.texts)),
        "stop_reason": _stop_reason(reply),
        "usage": {
            "input_tokens": reply.input_tokens - cached,
            "cache_read_input_tokens": cached,
            "output_tokens": reply.output_tokens,
        },
    }


def _blocks(body: Json, reply: Reply) -> Iterator[tuple[Json, list[Json]]]:
    if "think" in reply.step:
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in reply.thoughts]
        signed = {"type": "signature_delta", "signature": _signature(body, reply.step["think"])}
        yield {"type": "thinking", "thinking": "", "signature": ""}, [*deltas, signed]
    if reply.texts:
        yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": t} for t in reply.texts]
    for call_id, name, arguments in reply.calls:
        deltas = [{"type": "input_json_delta", "partial_json": p} for p in pieces(arguments)]
        yield {"type": "tool_use", "id": call_id, "name": name, "input": {}}, deltas


def frames(body: Json, reply: Reply) -> Iterator[Frame]:
    message = whole(body, reply) | {"content": [], "stop_reason": None}
    yield Frame({"type": "message_start", "message": message})
    for index, (block, deltas) in enumerate(_blocks(body, reply)):
        yield Frame({"type": "content_block_start", "index": index, "content_block": block})
        for delta in deltas:
            yield Frame({"type": "content_block_delta", "index": index, "delta": delta}, True)
        yield Frame({"type": "content_block_stop", "index": index})
    delta, usage = {"stop_reason": _stop_reason(reply)}, {"output_tokens": reply.output_tokens}
    yield Frame({"type": "message_delta", "delta": delta, "usage": usage})
    yield Frame({"type": "message_stop"})
