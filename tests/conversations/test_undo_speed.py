"""What a command and a turn's diff cost in a running installation."""

import time
from itertools import pairwise
from statistics import median

import pytest

from tests.conversations.test_undo import bash, outcome
from tests.people import RemotePerson
from tests.scripted import call, script
from tests.scripted.server import KEY
from tests.stack import Stack

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

REPOSITORY = """python -c "
import os
for n in range(50_000):
    os.makedirs(f'src/{n // 1000}/{n // 25}', exist_ok=True)
    open(f'src/{n // 1000}/{n // 25}/{n}.py', 'w').write(f'value = {n}\\n' * 80)
" && git init -q ."""


@pytest.fixture
def person(scripted):
    """The servers have processes of their own, so the test's work is not counted as theirs."""
    with Stack(KEY=KEY) as stack:
        model = ["--kind=openai-compatible", f"--base-url={scripted.url}", "--api-key-env=KEY"]
        stack.manage("addmodel", "scripted", *model, "--default")
        yield RemotePerson(stack, "speed@example.com")


def milliseconds(person, conversation, *steps):
    """Return the time from sending a message to learning that its turn has ended."""
    began = time.monotonic()
    run = person.send(conversation, script(*steps, "Done."))
    while (status := person.get(f"runs/{run}/?wait=10")["status"]) in ("queued", "running"):
        pass
    assert status == "completed"
    return (time.monotonic() - began) * 1000


def test_a_warm_command_costs_under_thirty_milliseconds(person, scripted):
    """From the model's call to its next request. A turn's first also pays for the diff."""
    turns = []
    for _ in range(10):
        chat = person.start(permissions="auto")
        for _ in range(2):  # The first turn starts the sandbox.
            milliseconds(person, chat, *[bash("date +%N > a")] * 3)
        turns.append([b.arrived - a.answered for a, b in pairwise(scripted.turn_requests[-4:])])
    first, _, later = (median(column) * 1000 for column in zip(*turns, strict=True))
    print(f"\nA turn's first command {first:.0f} ms, later ones {later:.0f} ms")
    assert later < 30


def test_a_diff_of_fifty_thousand_files_adds_under_300_milliseconds(person):
    small, large = (person.start(permissions="auto") for _ in range(2))
    milliseconds(person, large, {"calls": [call("bash", command=REPOSITORY, timeout=200)]})
    assert outcome(person, large)["changes"]["files"] == 50_000
    change = bash("mkdir -p src/0/0; date +%N > src/0/0/0.py")
    times = [[milliseconds(person, chat, change) for chat in (small, large)] for _ in range(12)]
    base, cost = (median(column) for column in zip(*times[2:], strict=True))
    print(f"\nA turn {cost:.0f} ms, if empty {base:.0f} ms: {cost - base:.0f} ms more")
    assert outcome(person, large)["changes"]["paths"] == ["src/0/0/0.py"]
    assert cost - base < 300
