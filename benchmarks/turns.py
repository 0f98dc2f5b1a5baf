"""Times one message and its reply, and checks replies against what the model sent."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from uuid import uuid4

import aiohttp

from benchmarks import model
from benchmarks.drivers import Chat, Driver, Http
from benchmarks.figures import Figures, spread

WARM_UP = 2  # Samples taken and dropped before each sequential measurement.
SHORT_REPLY = 5


@dataclass
class Turn:
    """One message and its reply, as the client saw them."""

    user: Driver
    chat: Chat
    tokens: int
    id: str = field(default_factory=lambda: uuid4().hex)
    started: float = field(default_factory=time.monotonic)
    first_token: float | None = None
    lags: list[float] = field(default_factory=list)
    text: str = ""
    error: str | None = None


async def talk(
    user: Driver, chat: Chat, *, tokens: int, rate: int, timeout: float, about: str = ""
) -> Turn:
    turn, parsed = Turn(user, chat, tokens), 0
    text = f"{about} {model.prompt(turn.id, tokens, rate)}".lstrip()
    try:
        async with asyncio.timeout(timeout):
            async for piece in user.send(chat, text):
                now = time.monotonic()
                if piece and turn.first_token is None:
                    turn.first_token = now - turn.started
                turn.text += piece
                for token in model.TOKEN.finditer(turn.text, parsed):
                    turn.lags.append(now - int(token[1]) / 1e6)
                    parsed = token.end()
    except Exception as error:  # Any way of failing is a result.
        turn.error = f"{type(error).__name__}: {error}"[:120]
    turn.chat = replace(chat)  # The chat itself moves on with its next turn.
    return turn


def first_tokens(turns: Sequence[Turn]) -> Figures:
    seconds = [turn.first_token for turn in turns if turn.first_token is not None]
    return spread("first_token", seconds, 50, 95)


async def audit(mock: Http, turns: Sequence[Turn], *, history: int = 0) -> Figures:
    """Compare what was streamed and what was stored with what the model sent."""
    arrivals, sizes, not_stored = [], [], 0
    for turn in turns:
        sent, stored, shown = [], None, 0
        with suppress(aiohttp.ClientResponseError):
            record = await mock.call("GET", f"/requests/{turn.id}")
            sent, shown = "".join(record["tokens"]).split(), record["messages"]
            arrivals.append(record["arrived"] - turn.started)
            sizes.append(shown)
        with suppress(aiohttp.ClientError, LookupError, TimeoutError):
            stored = (await turn.user.stored_reply(turn.chat)).split()
        not_stored += len(sent) != turn.tokens or stored != sent
        if len(sent) != turn.tokens or turn.text.split() != sent:
            turn.error = turn.error or "the streamed text is not the model's whole reply"
        if shown <= history:
            turn.error = turn.error or "the model was not sent the whole history"
    errors = Counter(turn.error for turn in turns if turn.error)
    figures = spread("reached_model", arrivals, 50) | {
        "messages_sent_to_model": min(sizes, default=0),
        "failed": errors.total(),
        "not_stored_whole": not_stored,
    }
    if errors:
        figures["errors"] = "; ".join(f"{count} x {error}" for error, count in errors.items())
    return figures
