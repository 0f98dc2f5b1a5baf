"""A pytest plugin that runs private PostgreSQL and Valkey servers for the tests that need them."""

import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

from core import home
from cubeplex.launcher import postgres, valkey


def wait_until(condition, *, timeout=30, explain=lambda: ""):
    """Return the first true value of `condition()`, or fail with what `explain()` says."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Still waiting after {timeout} s.\n{explain()}")
        time.sleep(0.02)
    return value


@contextmanager
def _serving(name, argv, is_ready, stop):
    log = home.LOGS / f"{name}.log"
    with log.open("w") as output, subprocess.Popen(argv, stdout=output, stderr=output) as server:
        try:
            wait_until(is_ready, explain=log.read_text)
            yield
        finally:
            stop(server)


@pytest.fixture(scope="session")
def services():
    """PostgreSQL and Valkey, where the settings expect them."""
    postgres.prepare()
    quick_postgres = postgres.command(fsync="off", log_min_error_statement="error")
    with (
        _serving("valkey", valkey.command(), valkey.is_ready, subprocess.Popen.kill),
        _serving("postgres", quick_postgres, postgres.is_ready, lambda _: postgres.stop()),
    ):
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef, request):
    # Overriding this fixture would not work: pytest-django is loaded after us, and would win.
    if fixturedef.argname == "django_db_modify_db_settings":
        request.getfixturevalue("services")


def find_process(command):
    """Return the process with exactly this command line, if there is one."""
    processes = psutil.process_iter(["cmdline"])
    return next((each for each in processes if each.info["cmdline"] == command.split()), None)
