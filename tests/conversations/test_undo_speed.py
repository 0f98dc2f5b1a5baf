"""Prints the figures in docs/changes.md."""

from itertools import pairwise
from statistics import median

import pytest

from conversations.models import Entry
from tests.conversations.test_undo import bash, outcome, shell
from tests.scripted.steps import script

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

REPOSITORY = """python -c "
import os
for n in range(50_000):
    os.makedirs(f'src/{n // 1000}/{n // 25}', exist_ok=True)
    open(f'src/{n // 1000}/{n // 25}/{n}.py', 'w').write(f'value = {n}\\n' * 80)
" && git init -q ."""


def milliseconds(person, conversation, step):
    """Return the time from a turn's first reply to its outcome."""
    run = person.talk(conversation, script(step, "Done."))["id"]
    first, *_, last = Entry.objects.filter(run=run).exclude(kind="message").order_by("number")
    return (last.created_at - first.created_at).total_seconds() * 1000


def test_a_warm_command_costs_under_thirty_milliseconds(person, worker, scripted):
    """From one request to the next at the model's server, so its own answer counts too."""
    chat, turns = person.start(permissions="auto"), []
    for _ in range(15):
        person.talk(chat, script(*[bash("date +%N > a")] * 3, "Done."))
        turns.append([b.arrived - a.arrived for a, b in pairwise(scripted.turn_requests[-4:])])
    first, _, later = (median(column) * 1000 for column in zip(*turns[1:], strict=True))
    print(f"\nA turn's first command {first:.0f} ms, later ones {later:.0f} ms")
    assert max(first, later) < 30


def test_a_diff_of_fifty_thousand_files_adds_under_300_milliseconds(person, worker):
    small, large = (person.start(permissions="auto") for _ in range(2))
    shell(large, REPOSITORY)
    change = bash("mkdir -p src/0/0; date +%N > src/0/0/0.py")
    times = [[milliseconds(person, chat, change) for chat in (small, large)] for _ in range(12)]
    base, cost = (median(column) for column in zip(*times[2:], strict=True))
    print(f"\nFirst snapshot {times[0][1]:.0f} ms, a turn {cost:.0f} ms, if empty {base:.0f} ms")
    assert outcome(person, large)["changes"]["paths"] == ["src/0/0/0.py"]
    assert cost < 300
