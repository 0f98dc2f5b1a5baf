"""Far more parents and subagents than a worker has slots, through Daphne and Celery."""

import pytest

from tests.agents.test_subagents import job, results, script
from tests.people import RemotePerson
from tests.scripted import call
from tests.services import wait_until
from tests.stack import Stack

pytestmark = pytest.mark.slow
PARENTS, EACH = 10, 5
INTERRUPTED = "print(Run.objects.filter(interruptions__gt=0).count())"


def test_ten_parents_with_five_subagents_each_finish_on_four_slots(scripted):
    scripted.key = ""
    with Stack(CUBEPLEX_RUN_SLOTS="4") as stack:
        stack.manage("addmodel", "m", "--kind", "openai-compatible", "--base-url", scripted.url)
        person = RemotePerson(stack, "many@example.com")
        for kill in (False, True):
            scripted.requests.clear()
            chats = [person.start(permissions="auto") for _ in range(PARENTS)]
            runs = [person.send(chat, script({"calls": _jobs()}, "All done")) for chat in chats]
            if kill:
                wait_until(lambda: len(scripted.requests) > PARENTS * (EACH + 1), timeout=120)
                stack.kill("worker")
            assert [person.wait(run, timeout=180)["text"] for run in runs] == ["All done"] * PARENTS
            for chat in chats:
                assert results(person, chat) == [f"Reply {number}" for number in range(EACH)]
                changes = person.entries(chat, "outcome")[0]["changes"]
                assert (changes["files"], changes["added"]) == (EACH, EACH)  # Each ran once.
            assert kill or len(scripted.requests) == PARENTS * (2 + 2 * EACH)

        assert int(stack.manage("shell", "-c", INTERRUPTED).split()[-1]) > 0

        asks = job("Asker", {"calls": [call("bash", command="true")]}, "Approved")
        run = person.send(person.start(), script({"calls": [asks]}, "Over"))
        (card,) = person.get(f"runs/{run}/?wait=60")["cards"]
        person.answer(card)
        assert person.get(f"runs/{run}/?wait=60")["text"] == "Over"


def _jobs():
    return [
        job(f"Job {n}", {"calls": [call("bash", command=f"echo x >> {n}")]}, f"Reply {n}")
        for n in range(EACH)
    ]
