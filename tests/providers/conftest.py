"""REST clients, and stand-ins for the worker and for providers' model lists."""

import json
import os

import pytest
from celery import current_app
from rest_framework.test import APIClient

import providers.tasks  # noqa: F401
from core import jobs
from tests.factories import UserFactory
from tests.providers.canned import Canned


class Client(APIClient):
    """Takes paths relative to /api/v1/, and sends JSON."""

    def __init__(self, user):
        super().__init__()
        self.default_format = "json"
        self.force_authenticate(user)

    def generic(self, method, path, *args, **options):
        return super().generic(method, f"/api/v1/{path}", *args, **options)


@pytest.fixture
def site_admin(db):
    return UserFactory(site_admin=True)


@pytest.fixture
def as_admin(site_admin):
    return Client(site_admin)


@pytest.fixture
def as_member(db):
    return Client(UserFactory())


@pytest.fixture
def no_keys(monkeypatch):
    for name in [name for name in os.environ if name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)


@pytest.fixture
def broker(monkeypatch):
    """Runs tasks in place, and keeps all that would have crossed the broker."""
    crossed = []

    def run(task, *args, timeout=None):
        reply = json.dumps(current_app.tasks[task].run(*args))
        crossed.extend([json.dumps(args), reply])
        return json.loads(reply)

    monkeypatch.setattr(jobs, "ask", run)
    monkeypatch.setattr(jobs, "wake", run)
    return crossed


@pytest.fixture
def canned():
    with Canned() as server:
        yield server
