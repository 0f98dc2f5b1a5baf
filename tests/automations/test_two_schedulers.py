"""Two real schedulers and two real workers, of which one of each is killed."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.people import RemotePerson
from tests.services import wait_until
from tests.stack import Stack

CELERY = ("-m", "celery", "--quiet", "-A", "cubeplex")
MODEL = """
from types import SimpleNamespace
from tests.factories import served_model
served_model(SimpleNamespace(url="{url}", key="{key}"), default=True)
"""
BLOCKED = "SELECT count(*) FROM pg_locks WHERE relation = 'automations_firing'::regclass"


@pytest.mark.slow
def test_a_schedule_fires_once_though_a_scheduler_and_a_worker_are_killed(scripted):
    with Stack() as stack, ExitStack() as cleanup:
        stack.manage("shell", "-c", MODEL.format(url=scripted.url, key=scripted.key))
        person = RemotePerson(stack, "ada@example.com")
        database = cleanup.enter_context(psycopg.connect(stack.setting("DATABASE_URL")))

        def start(*args):
            process = cleanup.enter_context(stack.python(*CELERY, *args))
            cleanup.callback(process.kill)
            return process

        def make(count):
            at = (datetime.now(UTC) + timedelta(seconds=3)).isoformat()
            once = {"name": "Once", "prompt": "Go.", "trigger": "once", "at": at}
            for _ in range(count):
                person.post("automations/", workspace=person.workspace_id, **once)

        def all_done():
            rows = person.get("automations/")["results"]
            return all(row["last"] and row["last"]["outcome"] == "completed" for row in rows)

        second = start("beat", "--schedule", str(stack.folder / "second"))
        # The worker stops between sending the message and recording that, and is killed there.
        database.execute("LOCK automations_firing IN SHARE MODE")
        make(5)
        wait_until(lambda: database.execute(f"{BLOCKED} AND NOT granted").fetchone()[0], timeout=60)
        start("worker", "-n", "second")
        stack.kill("worker")
        stack.kill("beat")
        assert person.get("conversations/")["results"] == []
        database.rollback()
        wait_until(all_done, timeout=90, explain=stack.logs)

        stack.pid("beat")  # The launcher has started it again.
        make(5)
        assert second.poll() is None
        second.kill()
        wait_until(all_done, timeout=90, explain=stack.logs)
        for table in ("automations_firing", "conversations_conversation", "conversations_run"):
            assert database.execute(f"SELECT count(*) FROM {table}").fetchone() == (10,)
