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


def gaps(person, conversation, *steps):
    """Return the milliseconds from the end of each reply to whatever the run did next."""
    run = person.talk(conversation, script(*steps, "Done."))["id"]
    entries = Entry.objects.filter(run=run, kind__in=["reply", "outcome"]).order_by("number")
    spans = [(b.created_at - a.settled_at).total_seconds() * 1000 for a, b in pairwise(entries)]
    return spans[:-1], (entries.last().created_at - entries[0].created_at).total_seconds() * 1000


def test_a_warm_command_costs_under_thirty_milliseconds(person, worker):
    chat = person.start(permissions="auto")
    turns = [gaps(person, chat, *[bash("date +%N > a")] * 3)[0] for _ in range(15)][1:]
    first, later = median(each[0] for each in turns), median(each[2] for each in turns)
    print(f"\nA turn's first command {first:.0f} ms, later ones {later:.0f} ms")
    assert max(first, later) < 30


def test_a_diff_of_fifty_thousand_files_adds_under_300_milliseconds(person, worker):
    small, large = (person.start(permissions="auto") for _ in range(2))
    shell(large, REPOSITORY)
    change = bash("mkdir -p src/0/0; date +%N > src/0/0/0.py")
    times = [[gaps(person, chat, change)[1] for chat in (small, large)] for _ in range(12)]
    base, cost = (median(column) for column in zip(*times[2:], strict=True))
    print(f"\nFirst snapshot {times[0][1]:.0f} ms, a turn {cost:.0f} ms, if empty {base:.0f} ms")
    assert outcome(person, large)["changes"]["paths"] == ["src/0/0/0.py"]
    assert cost < 300
