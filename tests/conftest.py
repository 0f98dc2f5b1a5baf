"""Fixtures for tests that use the product within this process."""

import pytest
from django.db import connection
from django.test import TransactionTestCase

from conversations import events, workers
from conversations.live.hub import hub
from tests.factories import MemberFactory, served_model
from tests.loops import LoopThread, WebProcess, WorkerHandle
from tests.people import Person
from tests.services import wait_until

pytest_plugins = ["tests.scripted.plugin", "tests.sandboxes.git_server", "tests.github.stand_in"]
MADE_BY_MIGRATE = {"auth_permission", "django_content_type"}


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    yield
    # The web process's request threads keep their connections, and the database must be dropped.
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )


@pytest.fixture(scope="session", autouse=True)
def quick_flush():
    """Django truncates every table and remakes its permissions, which takes far longer."""

    def delete_rows(_):
        tables = set(connection.introspection.django_table_names()) - MADE_BY_MIGRATE
        with connection.cursor() as cursor:
            cursor.execute(";".join(f"DELETE FROM {table}" for table in tables))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", delete_rows)
        yield


@pytest.fixture
def person(transactional_db):
    """The owner of a workspace."""
    return Person(MemberFactory(role="owner"))


@pytest.fixture
def teammate(person):
    return Person(MemberFactory(workspace=person.workspace))


@pytest.fixture
def outsider(person):
    return Person(MemberFactory(role="owner"))


@pytest.fixture
def model(transactional_db, scripted):
    """The default model, served by `scripted`."""
    return served_model(scripted, default=True)


@pytest.fixture
def loop(transactional_db):
    thread = LoopThread()
    yield thread
    thread.close()


@pytest.fixture
def worker(loop, model, sandbox_host, monkeypatch):
    monkeypatch.setattr("agents.worker.SWEEP_EVERY", 0.02)
    monkeypatch.setattr("agents.retries.FIRST_DELAY", 0.01)
    handle = WorkerHandle(loop)
    handle.start()
    wait_until(workers.CHANNEL.listeners)
    yield handle
    handle.shut_down()


@pytest.fixture
def web(loop):
    """The part of a web process that serves sockets and event streams."""
    loop.call(hub)
    wait_until(events.CHANNEL.listeners)
    process = WebProcess(loop)
    yield process
    process.close()
