"""The REST API's shapes, refusals and costs."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import IntegrityError, connection
from django.test import Client

from conversations.changes import changing
from conversations.messages import MAX_CHARACTERS
from conversations.models import Conversation, Run
from conversations.queue import MAX_QUEUED
from conversations.state import PAGE
from tests.factories import ConversationFactory
from tests.scripted import call, script


def fill(conversation, count):
    with changing(conversation) as change:
        for number in range(count):
            change.add("reply", blocks=[{"type": "text", "text": str(number)}])


def test_nobody_but_its_creator_can_reach_a_conversation(person, teammate, outsider, worker):
    teammate.member.role = "admin"
    teammate.member.save()
    conversation = person.start()
    run = person.talk(conversation, script({"calls": [call("bash", command="true")]}))
    requests = [
        ("GET", f"conversations/{conversation}/", None),
        ("PATCH", f"conversations/{conversation}/", {"title": "Taken"}),
        ("GET", f"conversations/{conversation}/entries/", None),
        ("POST", f"conversations/{conversation}/messages/", {"text": "Hello"}),
        ("POST", f"conversations/{conversation}/sandbox/restart/", None),
        ("GET", f"runs/{run['id']}/", None),
        ("POST", f"runs/{run['id']}/stop/", None),
        ("POST", f"runs/{run['id']}/retry/", {}),
        ("POST", f"cards/{run['cards'][0]['id']}/answer/", {"decision": "approve"}),
    ]
    person.member.delete()
    for other in (teammate, outsider, person):
        assert [other.ask(*request)[0] for request in requests] == [404] * len(requests)
        assert other.get(f"conversations/?workspace={person.workspace_id}")["results"] == []
    assert outsider.ask("POST", "conversations/", {"workspace": person.workspace_id})[0] == 404
    for method, path, _ in requests:
        assert Client().generic(method, f"/api/v1/{path}").status_code == 401


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ({"text": " \n"}, "empty_message", "empty"),
        ({"text": "/stop"}, "not_a_message", "runs/ID/stop/"),
        ({"text": "x" * (MAX_CHARACTERS + 1)}, "message_too_long", "500,000"),
        ({"text": "长" * 300_000}, "message_too_long", "200,000 tokens"),
        ({}, "invalid", "The text field is required."),
        ({"text": "Hi", "effort": "huge"}, "invalid", "effort"),
        ({"text": "Hi", "model": "nope"}, "unknown_model", "nope"),
        (["Hi"], "invalid", "must be an object"),
        (b'{"text": ', "parse_error", "JSON"),
        (b"\xff\xfe", "parse_error", "JSON"),
        (b"[" * 100_000, "parse_error", "nested"),
    ],
    ids=range(11),
)
def test_a_bad_message_is_refused_with_its_cause(person, model, body, code, cause):
    conversation = person.start()
    status, error = person.ask("POST", f"conversations/{conversation}/messages/", body)
    assert (status, error["code"]) == (400, code)
    assert cause in error["message"]
    assert person.entries(conversation) == []


def test_a_refused_first_message_leaves_no_conversation(person):
    body = {"workspace": person.workspace_id, "message": {"text": "Hello"}}
    status, error = person.ask("POST", "conversations/", body)
    assert (status, error["code"], Conversation.objects.count()) == (409, "no_model", 0)


@pytest.mark.parametrize("path", ["nothing/", "conversations", "conversations/1/", "runs/x/"])
def test_a_wrong_address_is_a_json_404(person, path):
    status, error = person.ask("GET", path)
    assert (status, error["code"]) == (404, "not_found")


def test_up_next_is_bounded(person, model):
    conversation = person.start()
    for number in range(MAX_QUEUED + 1):
        person.send(conversation, str(number))
    status, error = person.ask("POST", f"conversations/{conversation}/messages/", {"text": "More"})
    assert (status, error["code"]) == (409, "queue_full")


def test_a_repeated_idempotency_key_makes_one_turn_even_when_both_arrive_at_once(person, model):
    path, key = f"conversations/{person.start()}/messages/", {"Idempotency-Key": str(uuid4())}

    def send(_):
        try:
            return person.ask("POST", path, {"text": "Once"}, **key)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(send, range(4)))
    assert answers == [(202, answers[0][1])] * 4
    assert (Run.objects.count(), Conversation.objects.get().queue.count()) == (1, 0)
    assert person.ask("POST", path, {"text": "Other"}, **key)[1]["code"] == "key_reused"


def test_the_database_allows_one_active_run(person, model):
    person.send(conversation := person.start(), "Hello")
    with pytest.raises(IntegrityError, match="one_active_run"):
        Run.objects.create(conversation_id=conversation, starter=person.user)


def test_a_long_conversation_opens_on_its_newest_page_and_pages_back(person):
    fill(conversation := person.start(), PAGE * 2 + 1)
    state = person.state(conversation)
    assert (len(state["entries"]), state["reset"], state["earlier"]) == (PAGE, True, True)
    entries = state["entries"]
    path = f"conversations/{conversation}/entries/?before={entries[0]['number']}"
    while path:
        page = person.get(path)
        entries, path = page["results"] + entries, page["next"] and page["next"].split("v1/")[1]
    assert [entry["text"] for entry in entries] == [str(n) for n in range(PAGE * 2 + 1)]


def test_since_gives_what_changed_or_resets_past_a_page(person):
    fill(conversation := person.start(), 3)
    path = f"conversations/{conversation}/?since={person.state(conversation)['seq']}"
    fill(conversation, 1)
    assert [entry["number"] for entry in person.get(path)["entries"]] == [4]
    fill(conversation, PAGE)
    assert person.get(path)["reset"]
    assert person.get(f"conversations/{conversation}/?since=999")["reset"]


def test_an_unchanged_poll_downloads_nothing(person, client):
    client.force_login(person.user)
    path = f"/api/v1/conversations/{person.start()}/?since=1"
    again = client.get(path, headers={"If-None-Match": client.get(path)["ETag"]})
    assert (again.status_code, again.content) == (304, b"")


def test_the_list_sorts_by_activity_or_creation_and_finds_the_working(person, model):
    older, newer = person.start(), person.start(title="Spring budget")
    person.send(older, "Hello")

    def listed(query):
        return [row["id"] for row in person.get(f"conversations/?{query}")["results"]]

    assert listed("") == [older, newer]
    assert listed("order=creation") == [newer, older]
    assert listed("q=BUDGET+spring") == [newer]
    assert listed("working=true") == [older]


def test_hot_calls_make_a_fixed_number_of_queries(person, model, django_assert_num_queries):
    ConversationFactory.create_batch(60, creator=person.user, workspace=person.workspace)
    fill(conversation := person.start(), 60)
    with django_assert_num_queries(2):
        assert person.get("conversations/")["next"]
    with django_assert_num_queries(5):
        person.state(conversation)
    with django_assert_num_queries(11):
        person.send(conversation, "Hello")
