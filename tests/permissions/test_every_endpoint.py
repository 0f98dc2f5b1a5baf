"""Every address in the URL configuration, tried as every kind of person."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from conversations.live.screen import NO_SCREEN
from conversations.models import Conversation
from core.relay import NO_ACCESS
from cubeplex import asgi
from tests.factories import MemberFactory
from tests.people import Person
from tests.permissions.rules import LIVE, PAGES, READER, RULES, SITE_ADMIN
from tests.permissions.world import World
from workspaces.models import Member, Project

API = "api/v1/"
PARAMETER = re.compile(r"\(\?P<\w+>[^)]*\)|<[^>]+>")
# Their own tests have the Celery worker that they wait for. Here they are only refused.
NEED_CELERY = ("site/providers/*/offers/", "site/providers/*/test/")


def patterns(urls=None, prefix=""):
    for url in get_resolver().url_patterns if urls is None else urls:
        if isinstance(url, URLResolver):
            yield from patterns(url.url_patterns, prefix + str(url.pattern))
        else:
            yield prefix + str(url.pattern), url.callback


def route_of(pattern):
    return re.sub(r"[$^]", "", PARAMETER.sub("*", pattern)).removeprefix(API)


def endpoints():
    return {
        (method.upper(), route_of(pattern))
        for pattern, view in patterns()
        if pattern.startswith(API)
        for method in getattr(view, "actions", None) or dir(view.cls)
        if method in set(view.cls.http_method_names) - {"head", "options"}
    }


def test_every_address_has_a_rule_and_every_rule_an_address():
    assert endpoints() == set(RULES)
    others = [pattern for pattern, _ in patterns() if not pattern.startswith(API)]
    assert [pattern for pattern in others if not pattern.startswith(tuple(PAGES))] == []
    assert {route_of(str(url.pattern)) for url in asgi.http + asgi.websocket} == {*LIVE, ""}


@pytest.fixture
def people(person, teammate, outsider):
    site_admin = Person(MemberFactory(user__site_admin=True))
    creator = Person(MemberFactory(workspace=person.workspace))
    Member.objects.filter(user=person.user).update(role="admin")
    MemberFactory(workspace=person.workspace, role="owner")
    return {
        **{"creator": creator, "teammate": teammate, "admin": person, "outsider": outsider},
        **{"site_admin": site_admin, "anonymous": None, "removed": creator},
    }


@pytest.fixture
def world(people, worker):
    made = World(people["creator"], people["admin"])
    worker.shut_down()
    return made


def set_open(is_open):
    Project.objects.update(open=is_open)
    Conversation.objects.update(open=is_open)


@contextmanager
def taken_back():
    with transaction.atomic():
        connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield
        transaction.set_rollback(True)


def client_of(person):
    client = Client()
    if person:
        client.force_login(person.user)
    return client


def faults_of(world, client, who, is_open):
    for (method, route), rule in RULES.items():
        allowed = rule.allows(who, is_open)
        if (is_open and not (rule.opened or rule.told_if_open)) or (
            allowed and route in NEED_CELERY
        ):
            continue
        address = f"/{API}{world.path(route)}?{urlencode(world.query(route))}"
        encoding = {} if route == "files/" else {"content_type": "application/json"}
        body = {} if method == "GET" else {"data": world.body(method, route), **encoding}
        with taken_back():
            answer = getattr(client, method.lower())(address, **body)
        status, text = answer.status_code, "" if answer.streaming else str(answer.content)
        tells = any(telltale in text for telltale in world.telltales)
        if allowed:
            right = status not in (401, 403, 404, 500) and (tells or not rule.lists)
        else:
            right = status in rule.refusals(who, is_open) and not tells
        if not right:
            yield f"{method} {route}, as {who}{' when open' * is_open}: {status} {text[:90]}"


def faults_of_following(world, web, person, who, is_open):
    allowed, chat = READER.allows(who, is_open), world.ids["conversations"]
    for path in ("conversations/*/events/", "runs/*/?wait=1"):
        status = web.open("http", world.path(path), person).take()["status"]
        if status not in ([200] if allowed else READER.refusals(who, is_open)):
            yield f"{path}, as {who}: {status}"
    socket = web.follow(person, chat) if person else web.socket()
    kind = socket.event("change", "gone", "close")["type"]
    if kind != ("change" if allowed else "gone" if person else "websocket.close"):
        yield f"The socket, as {who}: {kind}"
    screen = web.open("websocket", world.path("conversations/*/desktop/screen/"), person)
    if (code := screen.event("close")["code"]) != (NO_SCREEN if allowed else NO_ACCESS):
        yield f"The screen, as {who}: {code}"


def test_each_person_gets_what_the_rules_say(world, people, web):
    signed = people["creator"].get(world.path("conversations/*/artifacts/*/preview/"))["url"]
    faults = []
    for who, person in people.items():
        if who == "removed":
            assert Client().get(signed).status_code == 200
            people["admin"].do("DELETE", f"{world.path('workspaces/*/')}members/{person.user.pk}/")
            assert Client().get(signed).status_code == 404
        client = client_of(person)
        for is_open in (False, True):
            set_open(is_open)
            faults += faults_of(world, client, who, is_open)
            faults += faults_of_following(world, web, person, who, is_open)
    assert not faults, "\n".join(faults)


def test_django_admin_is_for_site_admins(people):
    pages = [route_of(pattern) for pattern, _ in patterns() if pattern.startswith("admin/")]
    addresses = {
        "/" + page.replace("requests/*", "requests/1").replace("*", str(uuid4())) for page in pages
    } - {"/admin/login/"}
    for who, person in people.items():
        client = client_of(person)
        if SITE_ADMIN.allows(who, is_open=False):
            assert client.get("/admin/").status_code == 200
            continue
        for address in addresses:
            answer = client.get(address)
            if address.startswith(("/admin/trace/", "/admin/logout/")):  # These only lead on.
                answer = client.get(answer["Location"])
            assert answer.get("Location", "").startswith("/admin/login/"), (who, address)
