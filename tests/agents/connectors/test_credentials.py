"""Keys and OAuth: whose credential a turn uses, and who may approve that."""

from urllib.parse import urlsplit

import httpx2
import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test import Client
from mcp.shared.auth import OAuthClientInformationFull

from agents.connectors import sessions
from agents.connectors.models import Connection, OAuthValue
from conversations.models import Conversation, Run
from tests.agents.connectors.servers import Accounts
from tests.agents.connectors.using import add, checked, indirect, offered, results, step, use
from tests.agents.test_subagents import direct, job, script
from tests.scripted import call
from tests.services import wait_until
from workspaces.models import AuditRecord

LOOK, CHANGE = indirect("Wiki__look"), indirect("Wiki__change")
KEYS = {"the-first-key": "first", "the-second-key": "second"}


def give_key(person, path, key):
    person.do("PUT", f"{path}credential/", {"key": key})
    return checked(person, path)


def authorised(person, path):
    """Return where the service sends the person's browser back to."""
    back = httpx2.get(person.post(f"{path}sign-in/")["url"], trust_env=False).headers["Location"]
    return urlsplit(back)._replace(scheme="", netloc="").geturl()


def come_back(person, path, address):
    browser = Client()
    browser.force_login(person.user)
    assert browser.get(address).url.startswith("/settings/connectors")
    return checked(person, path)


def stored():
    tables = ("agents_connector", "agents_connection", "agents_oauthvalue", "conversations_entry")
    with connection.cursor() as cursor:
        rows = [cursor.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
    return str([rows, list(AuditRecord.objects.values())])


def test_a_shared_key_stays_secret_and_never_follows_a_new_address(person, teammate, serve):
    server = serve(keys=KEYS)
    path = add(person, url=server.url, auth="shared_key", key="wrong", header="X-Key")
    assert "HTTP 401" in person.get(path)["error"]
    person.do("PATCH", path, {"key": "the-first-key"})
    assert checked(person, path)["status"] == "ready"

    said = use(teammate, teammate.start(), call("Wiki__look", say="the-first" + "-key"))

    assert said == [("done", "look first [secret]")]
    assert teammate.get(path)["settings"] is None
    assert "the-first-key" not in str(person.get(path))
    assert AuditRecord.objects.filter(details__fields=["key"]).exists()
    assert "new address" in person.ask("PATCH", path, {"url": f"{server.url}2"})[1]["message"]


def test_a_turn_uses_only_its_starters_key_and_only_they_approve(person, teammate, serve, scripted):
    server = serve(keys=KEYS)
    path = add(person, url=server.url, auth="personal_key")
    assert give_key(person, path, "wrong")["status"] == "unconnected"
    assert give_key(person, path, "the-first-key")["tool_count"] == 3
    chat = person.start()
    person.do("PATCH", f"conversations/{chat}/", {"open": True})

    assert use(person, chat, LOOK) == [("done", "look first")]
    assert offered(scripted) == ["search_connectors", "call_connector"]
    for _, text in use(teammate, chat, LOOK, call("search_connectors", query="look")):
        assert f"{teammate.user.name} has not connected Wiki" in text
    assert teammate.get(f"{path}tools/")["results"] == []
    give_key(teammate, path, "the-second-key")
    assert use(teammate, chat, LOOK) == [("done", "look second")]

    before = len(sessions._open)
    teammate.send(chat, script(step(job("Scout", step(LOOK)))))
    teammate.wait_idle(chat)
    assert server.calls.pop() == ("look", "second")
    assert len(sessions._open) == before + 1  # The subagent has its own.
    person.talk(chat, script(direct("continue", "Scout", message=script(step(LOOK)))))
    assert server.calls.pop() == ("look", "first")

    run = person.talk(chat, script(step(CHANGE)))
    (card,) = run["cards"]
    status, _ = teammate.ask("POST", f"cards/{card['id']}/answer/", {"decision": "approve"})
    assert (status, card["owner"]["name"]) == (403, person.user.name)
    teammate.send(chat, script(step(LOOK), step(CHANGE)))  # It is guidance for this run.
    person.answer(card, similar=True)
    (card,) = person.wait(run["id"])["cards"]
    assert "Someone else has had a say" in card["risk"]
    teammate.do("PATCH", f"conversations/{chat}/", {"permissions": "auto"})
    teammate.answer(card, "deny")
    assert person.wait(run["id"])["cards"][0]["target"] == "change"
    assert server.calls == [("look", "first"), ("look", "second"), ("change", "first")]
    assert "the-first-key" not in stored()

    person.do("DELETE", f"workspaces/{person.workspace_id}/members/{teammate.user.pk}/")
    assert Connection.objects.get().member == person.member
    person.do("PATCH", path, {"url": f"{server.url}2"})
    person.answer(person.wait(run["id"])["cards"][0])
    person.wait(run["id"])
    assert results(person, chat)[-1][0] == "failed"
    assert not Connection.objects.exists()


def test_a_say_in_a_subagent_still_counts_when_the_turn_is_tried_again(
    person, teammate, serve, scripted
):
    server = serve(keys=KEYS)
    give_key(person, add(person, url=server.url, auth="personal_key"), "the-first-key")
    chat = person.start(open=True)
    fails = {"text": "Cut", "stop": "length"}
    run = person.talk(chat, script(step(job("Scout", step(CHANGE))), fails))
    teammate.answer(run["cards"][0], "deny", reason="Look at their mail instead.")
    assert person.wait(run["id"])["status"] == "failed"
    again = person.post(f"runs/{run['id']}/retry/")["id"]
    assert Run.objects.get(pk=again).interjections == 1


@pytest.mark.parametrize("by_teammate", [True, False])
def test_a_turn_that_a_task_starts_asks_if_someone_else_spoke_last(
    person, teammate, serve, by_teammate
):
    server = serve(keys=KEYS)
    give_key(person, add(person, url=server.url, auth="personal_key"), "the-first-key")
    chat = person.start(open=True, permissions="auto")
    use(person, chat, call("bash", command="until [ -e go ]; do sleep 0.02; done", background=True))
    (teammate if by_teammate else person).talk(chat, script("Later", step(LOOK)))
    async_to_sync(Conversation.objects.get().sandbox.upload)("go", [b""])
    wait_until(lambda: Run.objects.count() == 3)

    woken = person.wait(Run.objects.latest("created_at").pk)

    assert [card["owner"]["name"] for card in woken["cards"]] == [person.user.name] * by_teammate
    assert server.calls == ([] if by_teammate else [("look", "first")])


def test_oauth_registers_signs_in_refreshes_and_revokes(person, teammate, serve, sign_in_worker):
    accounts = Accounts()
    path = add(person, url=serve(accounts=accounts).url, auth="oauth")
    accounts.signing_in = "first"
    back = authorised(person, path)
    authorised(teammate, path)
    assert come_back(teammate, path, back)["status"] == "unconnected"
    assert come_back(person, path, back)["status"] == "ready"
    chat = person.start()
    assert use(person, chat, LOOK) == [("done", "look first")]

    accounts.access.clear()
    assert use(person, chat, LOOK, LOOK) == [("done", "look first")] * 2
    (token,) = accounts.access
    assert token not in stored()

    person.do("DELETE", f"{path}credential/")
    assert not accounts.refresh
    assert not OAuthValue.objects.filter(connection__member=person.member).exists()


def test_oauth_with_a_given_client_until_the_sign_in_ends(person, serve, sign_in_worker):
    accounts = Accounts(registers=False)
    path = add(person, url=serve(accounts=accounts).url, auth="oauth")
    assert "client ID" in person.ask("POST", f"{path}sign-in/")[1]["message"]
    client = {"client_id": "ours", "client_secret": "our-client-secret"}
    accounts.clients["ours"] = OAuthClientInformationFull(
        **client,
        redirect_uris=[person.do("PATCH", path, client)["settings"]["redirect_uri"]],
        token_endpoint_auth_method="client_secret_post",
    )
    assert come_back(person, path, authorised(person, path))["status"] == "ready"
    assert "our-client-secret" not in stored()

    accounts.access.clear()
    accounts.refresh.clear()
    assert "Nothing ran. Wiki: The sign-in has ended" in use(person, person.start(), LOOK)[0][1]
    person.post(f"{path}check/")
    assert checked(person, path)["status"] == "unconnected"
