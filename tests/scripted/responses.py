"""OpenAI's Responses, with nothing stored and reasoning encrypted."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from tests.scripted import rules
from tests.scripted.rules import Frame, RefusalError, require, text_of
from tests.scripted.steps import Json, Reply, pieces

error = rules.openai_error
quota = rules.openai_quota

_INCOMPLETE = {"length": "max_output_tokens", "refusal": "content_filter"}


def _role(item: Json) -> str:
    if item.get("type") == "function_call_output":
        return "tool"
    return item.get("role", "assistant")


def turns(body: Json) -> list[tuple[str, str]]:
    """Return turns in which the reasoning, text and calls of one answer count once."""
    return [
        (role, "\n".join(text_of(item.get("content")) for item in items))
        for role, items in groupby(body["input"], _role)
    ]


def check(body: Json) -> None:
    rules.require_tools([(tool["name"], tool["parameters"]) for tool in body.get("tools", [])])
    require(body.get("store") is False, "This account stores nothing.")
    require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens must be at least 16.")
    require(not (body.get("reasoning") and "gpt-4" in body["model"]), "Unsupported: reasoning.")
    waiting, seen = set(), set()
    for item, following in pairwise([*body["input"], {"role": "user"}]):
        match item.get("type", "message"):
            case "reasoning":
                expected = rules.sign(body["model"], item["id"])
                require(item.get("encrypted_content") == expected, "Reasoning is not verifiable.")
                require(_role(following) == "assistant", "Reasoning lacks its following item.")
            case "function_call":
                require(0 < len(item["call_id"]) <= 64, "Invalid call_id.")
                require(item["call_id"] not in seen, "Call ids must be unique.")
                rules.require_name(item["name"])
                waiting.add(item["call_id"])
                seen.add(item["call_id"])
            case "function_call_output":
                require(item["call_id"] in waiting, "An output answers no call.")
                waiting.remove(item["call_id"])
            case _:
                require(text_of(item["content"]).strip(), "A message must have content.")
    require(not waiting, f"No output answers {waiting}.")


def fit(body: Json, used: int, window: int) -> int:
    if used > window:
        raise overflow(body, used, window)
    return used


def overflow(body: Json, used: int, window: int) -> RefusalError:
    message = "Your input exceeds the context window of this model."
    return RefusalError(message, details={"code": "context_length_exceeded"})


def stream_error() -> Json:
    return {"type": "error", "code": "server_error", "message": "The server had an error."}


def _items(reply: Reply) -> Iterator[tuple[Json, list[Json], Json]]:
    """Yield each item as it opens, the events that fill it, and what it holds at the end."""
    if "think" in reply.step:
        item = {"type": "reasoning", "id": f"rs_{reply.id}", "summary": []}
        kind, part = "response.reasoning_summary_", {"type": "summary_text", "text": ""}
        events = [{"type": f"{kind}part.added", "summary_index": 0, "part": part}]
        events += [
            {"type": f"{kind}text.delta", "summary_index": 0, "delta": piece}
            for piece in reply.thoughts
        ]
        summary = [part | {"text": reply.step["think"]}]
        encrypted = rules.sign(reply.model, item["id"])
        yield item, events, {"summary": summary, "encrypted_content": encrypted}
    if reply.texts:
        item = {"type": "message", "id": f"msg_{reply.id}", "role": "assistant", "content": []}
        event = {"type": "response.output_text.delta", "content_index": 0, "logprobs": []}
        content = [{"type": "output_text", "text": "".join(reply.texts), "annotations": []}]
        yield item, [event | {"delta": piece} for piece in reply.texts], {"content": content}
    for call_id, name, arguments in reply.calls:
        item = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name}
        event = {"type": "response.function_call_arguments.delta"}
        events = [event | {"delta": piece} for piece in pieces(arguments)]
        yield item | {"arguments": ""}, events, {"arguments": arguments}


def whole(body: Json, reply: Reply) -> Json:
    reason = _INCOMPLETE.get(reply.step.get("stop", ""))
    return {
        "id": f"resp_{reply.id}",
        "object": "response",
        "created_at": 1,
        "model": reply.model,
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": [item | filled for item, _, filled in _items(reply)],
        "usage": {
            "input_tokens": reply.input_tokens,
            "input_tokens_details": {"cached_tokens": reply.step.get("cached", 0)},
            "output_tokens": reply.output_tokens,
            "output_tokens_details": {"reasoning_tokens": len(reply.thoughts)},
            "total_tokens": reply.input_tokens + reply.output_tokens,
        },
    }


def frames(body: Json, reply: Reply) -> Iterator[Frame]:
    response = whole(body, reply)
    begun = {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
    yield Frame({"type": "response.created", "response": response | begun})
    for index, (item, events, filled) in enumerate(_items(reply)):
        where = {"output_index": index}
        yield Frame({"type": "response.output_item.added", "item": item} | where)
        for event in events:
            yield Frame(event | where | {"item_id": item["id"]}, "delta" in event)
        yield Frame({"type": "response.output_item.done", "item": item | filled} | where)
    yield Frame({"type": f"response.{response['status']}", "response": response})
