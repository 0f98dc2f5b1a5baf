"""Many runs at once, through Daphne and Celery."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.people import RemotePerson
from tests.scripted import script, words
from tests.services import wait_until
from tests.stack import Stack

pytestmark = pytest.mark.slow
RUNS = 500


def test_500_runs_at_once_share_a_few_database_connections(scripted):
    scripted.key = ""
    with Stack() as stack, ThreadPoolExecutor(20) as pool:
        stack.manage("addmodel", "m", "--kind", "openai-compatible", "--base-url", scripted.url)
        person = RemotePerson(stack, "many@example.com")
        message = {"text": script({"words": 6, "gate": "all"})}
        conversations = list(pool.map(lambda _: person.start(message=message), range(RUNS)))
        wait_until(lambda: len(scripted.requests) == RUNS, timeout=60)

        servers = psutil.Process(stack.pid("postgres")).children()
        assert 0 < sum("[local]" in " ".join(each.cmdline()) for each in servers) <= 20

        scripted.open_gate("all")
        wait_until(lambda: not person.get("conversations/?working=true")["results"], timeout=60)
        replies = pool.map(lambda each: person.entries(each, "reply")[0]["text"], conversations)
        assert set(replies) == {words(6)}
        assert len(scripted.requests) == RUNS
