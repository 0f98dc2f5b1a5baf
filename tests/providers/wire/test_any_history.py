"""Whatever was stored, each provider accepts the request, and it only ever grows at its end."""

import asyncio
import json
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from providers import wire
from providers.exchange import Replied, Result, Said
from providers.wire.history import CONTINUE
from tests.providers.wire.asking import ask, endpoint, every_provider, playing, request

OWN = "own"  # Stands for the signer, and for thinking, that the provider under test gave.

TEXTS = st.sampled_from(["", " ", "\n\n", "words", "你好", "\0\ud800", "<think>a", "<|im_end|>"])
ARGUMENTS = st.sampled_from(["", "{}", '{"a": 1}', '{"a": "b', "[1]", "null", '{"a": "\\ud800"}'])
NAMES = st.sampled_from(["bash", "", "no.such tool", "网", "x" * 200])
IDS = st.sampled_from(["", "call_0", "call00001", "functions.bash:0", "i" * 70])
CALLS = st.fixed_dictionaries(
    {"type": st.just("call"), "name": NAMES, "text": ARGUMENTS},
    optional={"wire": st.fixed_dictionaries({"call_id": IDS})},
)
PROSE = st.fixed_dictionaries({"type": st.sampled_from(["text", "thinking"]), "text": TEXTS})
REPLIES = st.builds(
    Replied,
    st.lists(PROSE | CALLS | st.just(OWN), max_size=4),
    st.lists(st.builds(Result, TEXTS, st.booleans()), max_size=3),
    st.sampled_from([OWN, OWN, "", "stranger"]),
)
HISTORIES = st.lists(st.builds(Said, TEXTS) | REPLIES, max_size=7)


def made_real(turn, answer):
    if isinstance(turn, Said):
        return turn
    blocks = [answer.blocks[0] if block == OWN else block for block in turn.blocks]
    return replace(turn, blocks=blocks, signer=answer.signer if turn.signer == OWN else turn.signer)


def prompt(body):
    """Return the conversation as text, open at its end where more may be added."""
    turns = body.get("messages") or body["input"]
    if CONTINUE in json.dumps(turns[-1]):  # It stood in for a message that had not come yet.
        turns = turns[:-1]
    return json.dumps(turns).removesuffix(', "role": "user"}]').rstrip('"}]')


@every_provider
def test_any_history_is_accepted_and_append_stable(scripted, provider):
    where = endpoint(scripted, provider)

    async def check(history, split, effort):
        await ask(where, request(*history, effort=effort))
        shorter = await wire.render(where, request(*history[:split], effort=effort))
        assert prompt(scripted.requests[-1].body).startswith(prompt(shorter))

    @settings(
        max_examples=40,
        derandomize=True,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(HISTORIES, st.integers(0, 6), st.sampled_from(["off", "high"]))
    def holds(history, split, effort):
        runner.run(check([made_real(turn, answer) for turn in history], split, effort))

    with asyncio.Runner() as runner:
        answer = runner.run(ask(where, playing({"think": "a notion"}, effort="high")))
        try:
            holds()
        finally:
            runner.run(wire.close())
