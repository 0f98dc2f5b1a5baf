"""Schemathesis over every operation. `test_fuzzing.py` runs this where there is no network.

FUZZ_SEED, FUZZ_EXAMPLES and FUZZ_PATHS, a regular expression, vary the run.
"""

import os
import re
import zlib
from collections import Counter, defaultdict
from http import HTTPStatus
from itertools import pairwise
from uuid import UUID

import psutil
import pytest
import schemathesis
from celery import current_app
from django.core import signals
from django.db import close_old_connections, connection
from django.http.request import HttpHeaders
from schemathesis.engine import events, from_schema

from core import unprivileged
from cubeplex.asgi import wsgi
from providers.models import Provider
from tests.factories import MemberFactory
from tests.people import Person
from tests.permissions.test_every_endpoint import taken_back
from tests.permissions.world import World

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
CONFIG = {
    "seed": int(os.environ.get("FUZZ_SEED", 1)),
    "continue-on-failure": True,
    "suppress-health-check": ["all"],
    "cache": {"enabled": False},
    "checks": {"enabled": False} | {name: {"enabled": True} for name in CHECKS},
    "generation": {
        "max-examples": int(os.environ.get("FUZZ_EXAMPLES", 10)),
        "no-shrink": True,
        "database": "none",
        "with-security-parameters": False,
    },
    # Each request is taken back, so no sequence of them has state to find faults in.
    "phases": {"stateful": {"enabled": False}, "coverage": {"unexpected-methods": []}},
}
AHEAD_OF_DJANGO = re.compile(r"/api/v1/((?:conversations/[\w-]+/events|runs/[\w-]+)/)", re.ASCII)
# Fields that hold an id, and what of.
IDS = {name: f"{name}s" for name in ("workspace", "project", "conversation", "model", "provider")}
IDS |= {"files": "files", "assignee": "members"}


class Site:
    """The product as a WSGI app. It takes back each request's writes, so the next finds all."""

    def __init__(self, web):
        self.web = web

    def __call__(self, environ, start_response):
        environ["REMOTE_ADDR"] = "127.0.0.1"
        if environ["REQUEST_METHOD"] == "GET" and (
            live := AHEAD_OF_DJANGO.fullmatch(environ["PATH_INFO"])
        ):
            return self._first_part(f"{live[1]}?{environ['QUERY_STRING']}", environ, start_response)
        with taken_back():
            answer = wsgi(environ, start_response)
            body = b"".join(answer)
            if answer.status_code < 400:
                connection.check_constraints()  # Those that a commit would have checked.
        return [body]

    def _first_part(self, address, environ, start_response):
        """An event stream never ends, so its first event stands for it."""
        call = self.web.open("http", address, **HttpHeaders(environ))
        start, body = call.take(), call.take()
        call.close()
        headers = [(name.decode(), value.decode()) for name, value in start["headers"]]
        start_response(f"{start['status']} {HTTPStatus(start['status']).phrase}", headers)
        return [body["body"]]


class Aim:
    """Puts real ids in a case, or nearly every answer would be 404. An eighth keep their own."""

    def __init__(self, world, folder):
        self.ids, self.folder, self.tried = world.ids, str(folder), set()
        # The namespace stops connections, but not what names a server's path or a program.
        self.pins = {"folder": self.folder, "source": f"{folder}/a.gguf"}
        self.pins |= {"command": "true", "setup_script": "true"}
        far_end = Provider.objects.get().base_url
        self.pins |= {
            "git_url": f"{far_end}/a.git",
            "address": f"{far_end.removesuffix('/v1')}/a/b",
        }
        # What chance would seldom get right. Half of the cases get these, and so go further.
        self.likely = {"path": "a.txt", "name": "a", "entry": 1, "time_zone": "Europe/Berlin"}
        self.likely |= {"url": far_end, "base_url": far_end, "cron": "0 9 * * *", "token": "a"}

    def at(self, case):
        drawn = ascii([case.path_parameters, case.query, case.body]).encode()
        is_real = zlib.crc32(drawn) % 8 or case.operation.label not in self.tried
        self.tried.add(case.operation.label)
        for before, part in pairwise(case.path.split("/")):
            if part.startswith("{") and is_real:
                case.path_parameters[part[1:-1]] = str(self.ids[before])
        pins = self.pins | ({"path": self.folder} if case.path.endswith("/folders/") else {})
        inner = case.body.values() if isinstance(case.body, dict) else ()
        for fields in (case.query, case.body, *inner):
            for name, value in list(fields.items()) if hasattr(fields, "items") else ():
                if name in pins and value:
                    fields[name] = pins[name]
                elif name in IDS and is_real:
                    fields[name] = real(value, self.ids[IDS[name]])
                elif name in self.likely and is_real % 2:
                    fields[name] = self.likely[name]


def real(value, known):
    if isinstance(value, list):
        return [real(item, known) for item in value]
    try:
        UUID(value)
    except (AttributeError, TypeError, ValueError):
        return value
    return str(known)


@pytest.fixture(autouse=True)
def no_network():
    assert [name for name, state in psutil.net_if_stats().items() if state.isup] == ["lo"]


@pytest.fixture
def api(transactional_db, worker, web, tmp_path, monkeypatch, settings):
    settings.RATE_LIMIT = 10**6
    if unprivileged.OWNER:
        os.chown(tmp_path, *unprivileged.OWNER)  # Or no project could have it.
    owner = Person(MemberFactory(role="owner", user__site_admin=True))
    aim = Aim(World(owner, owner), tmp_path)
    worker.shut_down()
    current_app.loader.import_default_modules()
    monkeypatch.setattr("core.jobs.ask", lambda task, *args, **_: current_app.tasks[task](*args))
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)  # It would end the transaction.

    @schemathesis.hook
    def before_call(context, case, kwargs):
        aim.at(case)

    headers = {"headers": {"Authorization": f"Bearer {owner.token}"}}
    config = schemathesis.Config.from_dict(CONFIG | headers)
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", Site(web), config=config)
    return schema.include(path_regex=os.environ.get("FUZZ_PATHS", "."))


def faults_in(event):
    if isinstance(event, events.NonFatalError):
        yield event.label, event.info.format()
    if isinstance(event, events.ScenarioFinished):
        for case, checks in event.recorder.checks.items():
            for check in checks:
                if found := check.failure_info:
                    answer = event.recorder.interactions[case].response
                    how = found.failure.message[:400], found.code_sample[:600], answer.content[:200]
                    yield f"{event.label} {answer.status_code} {check.name}", ascii(how)


def test_every_operation(api):
    statuses, faults = defaultdict(Counter), {}
    for event in from_schema(api).execute():
        for what, how in faults_in(event):
            if what not in faults:
                print("FAULT", what, faults.setdefault(what, how), flush=True)
        if isinstance(event, events.ScenarioFinished):
            answers = (each.response for each in event.recorder.interactions.values())
            statuses[event.label].update(answer.status_code for answer in answers if answer)
    refused = {
        label: dict(seen) for label, seen in statuses.items() if min(seen, default=400) > 399
    }
    print(f"{len(statuses)} operations answered {sum(statuses.values(), Counter())}")
    print("Only ever refused:", *refused.items(), sep="\n")
    assert not faults
    assert len(statuses) == api.statistic.operations.selected
    assert len(refused) <= len(statuses) / 4, "The ids are not real, or the token was refused."
