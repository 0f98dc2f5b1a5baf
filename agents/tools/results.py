"""Makes whatever a tool returns fit for the model, the database and a person's eyes."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from agents.tools.tool import Call
from core.text import shortened, storable
from providers.exchange import Result
from sandboxes.supervisor.protocol import RefusedError

P = ParamSpec("P")

NOT_BEGUN = Result("Stopped before it began. Nothing was changed.", failed=True)
NOTES_CHARACTERS = 400
MAX_ROOM = 200_000


def room(call: Call) -> int:
    """Return how much content to ask the sandbox for, leaving space for the tool's own notes."""
    return min(max(call.max_characters - NOTES_CHARACTERS, call.max_characters // 2, 1), MAX_ROOM)


def fitted(
    function: Callable[Concatenate[Call, P], Awaitable[Result]],
) -> Callable[Concatenate[Call, P], Coroutine[Any, Any, Result]]:
    """Turn a refusal into a failed result, and keep every result storable and within bounds."""

    @wraps(function)
    async def fitting(call: Call, /, *args: P.args, **kwargs: P.kwargs) -> Result:
        try:
            result = await function(call, *args, **kwargs)
        except RefusedError as refusal:
            result = Result(str(refusal), failed=True)
        return Result(shortened(storable(result.text), call.max_characters), result.failed)

    return fitting


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
