"""A running `up`: what it starts, what it restarts, and how it ends."""

import re
import resource
import signal
import subprocess
import threading
from contextlib import suppress

import psutil
import psycopg
import pytest
from celery import Celery

from core.programs import program
from cubeplex.launcher.processes import is_alive
from tests.services import wait_until
from tests.stack import SERVICES, Stack

WAKE_A_SANDBOX = """
import asyncio, uuid
from sandboxes.client import Sandbox
asyncio.run(Sandbox(str(uuid.uuid4())).wake())
"""


@pytest.fixture(scope="module")
def own():
    """A stack that these tests may damage, under a home that suits no socket path or URL."""
    stack = Stack()
    stack.home = stack.folder / ("a long, 100% awkward hôme " * 5).strip()
    stack.env["CUBEPLEX_HOME"] = str(stack.home)
    with stack:
        yield stack


def connect(stack):
    return psycopg.connect(stack.setting("DATABASE_URL"), autocommit=True)


def test_the_first_start_prints_the_address_and_the_first_admins_link(own):
    wait_until(lambda: own.terminal().count("http://") == 2, explain=own.logs)
    assert own.url in own.terminal()
    assert " | " not in own.terminal(), "a service complained during a normal start"


def test_ps_shows_each_service_by_name(own):
    names = {process.pid: process.name() for process in own.descendants()}
    for service in SERVICES:
        assert ("celery" if service in ("worker", "beat") else service) in names[own.pid(service)]


def test_the_launcher_holds_neither_django_nor_rattler(own):
    libraries = " ".join(area.path for area in psutil.Process(own.launcher.pid).memory_maps())
    assert "psutil" in libraries
    assert "psycopg" not in libraries
    assert "rattler" not in libraries


def test_daphne_may_open_many_sockets(own):
    soft, hard = psutil.Process(own.pid("daphne")).rlimit(resource.RLIMIT_NOFILE)
    assert soft >= min(hard, 65536)


def test_postgres_makes_commits_durable(own):
    with connect(own) as database:
        query = "SELECT current_setting('fsync'), current_setting('synchronous_commit')"
        assert database.execute(query).fetchone() == ("on", "on")


def test_a_second_up_on_the_home_is_refused_and_harms_nothing(own):
    before = [own.pid(name) for name in SERVICES]
    status, _, errors = own.run("manage.py", "up")
    assert status == 1
    assert errors.startswith("CubePlex is already running in")
    assert errors.count("\n") == 1
    assert [own.pid(name) for name in SERVICES] == before


def test_the_worker_finds_a_restarted_valkey(own):
    url = own.setting("REDIS_URL").replace("unix://", "redis+socket://")
    own.kill("valkey")
    own.wait_healthy(timeout=15)
    with Celery(broker=url, set_as_current=False) as app:
        app.send_task("no.such.task")
    # Only a worker that has received the task can complain of it, and that reaches the terminal.
    wait_until(lambda: "no.such.task" in own.terminal(), timeout=15, explain=own.logs)


def test_postgres_restarts_although_a_busy_backend_outlives_it(own):
    def spin():
        with suppress(psycopg.OperationalError):
            database.execute("DO $$ BEGIN LOOP END LOOP; END $$")

    with connect(own) as database:
        backend = psutil.Process(database.info.backend_pid)
        threading.Thread(target=spin, daemon=True).start()
        wait_until(lambda: backend.cpu_times().user > 0.1)
        old = own.kill("postgres")
        assert own.pid("postgres") != old
        own.wait_healthy(timeout=15)
        assert not is_alive(backend)


def test_every_service_is_restarted_as_often_as_it_dies(own):
    for _ in range(4):  # Supervisors commonly give up after three.
        killed = {own.kill(name) for name in ("daphne", "worker", "beat", "sandboxd", "valkey")}
    assert killed.isdisjoint(own.pid(name) for name in SERVICES)
    own.wait_healthy()
    assert "daphne stopped and is being restarted" in own.terminal()


def test_after_up_is_killed_the_next_replaces_all_that_it_left(own):
    left = [psutil.Process(own.pid(name)) for name in SERVICES]
    own.stop(signal.SIGKILL)
    own.start()
    assert not any(map(is_alive, left))
    assert own.is_healthy()
    assert "Preparing the database" not in own.terminal()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM], ids=lambda ending: ending.name)
def test_stopping_leaves_no_process_and_a_clean_database(own, ending):
    if own.launcher.poll() is not None:
        own.start()
    assert own.run("-c", WAKE_A_SANDBOX)[0] == 0
    own.kill("sandboxd")  # Its sandbox lives on without it.
    running = own.descendants()
    assert any("--unshare-all" in process.cmdline() for process in filter(is_alive, running))
    assert own.stop(ending) == 0
    assert not any(map(is_alive, running))
    assert "Traceback" not in own.terminal()
    control = program("postgres").with_name("pg_controldata")
    state = subprocess.check_output([control, own.home / "postgres"], text=True, env={})
    assert re.search(r"cluster state: +shut down\n", state)
