"""Sockets, event streams and waiting calls."""

import json

import pytest
from django.conf import settings
from django.db import OperationalError

from conversations.live import socket as socket_module
from conversations.models import Conversation
from tests.scripted import call, script, words
from tests.services import wait_until


def rename(person, conversation, title):
    person.do("PATCH", f"conversations/{conversation}/", {"title": title})


def read_text(socket, until):
    """Join deltas as a browser would."""
    units = b""
    while units.decode("utf-16-le") != until:
        delta = socket.event("delta")
        if (at := delta["offset"] * 2) <= len(units):
            more = delta["text"].encode("utf-16-le")
            units = units[:at] + more + units[at + len(more) :]
        assert until.startswith(units.decode("utf-16-le"))


def test_deltas_add_up_to_the_reply_in_utf16_units(person, worker, web):
    conversation = person.start()
    socket = web.follow(person, conversation)
    socket.event("change")
    person.send(conversation, script({"text": ["😀", " 你好", " end"], "delay": 0.06}))
    read_text(socket, "😀 你好 end")


def test_a_second_tab_mid_reply_gets_the_text_so_far(person, scripted, worker, web):
    conversation = person.start()
    first = web.follow(person, conversation)
    first.event("change")
    person.send(conversation, script({"words": 10, "gate": "half", "delay": 0.05}))
    first.event("delta")
    second = web.follow(person, conversation)
    second.event("change")
    scripted.open_gate("half")
    read_text(second, words(10))


def test_a_poll_mid_reply_shows_the_saved_text(person, worker):
    conversation = person.start()
    person.send(conversation, script({"words": 10, "gate": "never"}))
    wait_until(lambda: person.entries(conversation, "reply"))
    path = f"conversations/{conversation}/?since={person.state(conversation)['seq']}"
    assert wait_until(lambda: person.get(path)["entries"][0]["text"]).startswith("w0")


def test_an_old_snapshot_plus_its_events_equals_a_new_snapshot(person, worker, web):
    conversation = person.start()
    socket = web.follow(person, conversation)
    held = socket.event("change")
    steps = script({"fail": "cut", "words": 4, "calls": [call("bash", command="true")]}, "Done.")
    run = person.talk(conversation, steps)
    person.send(conversation, "Queued")
    rename(person, conversation, "Renamed")
    person.answer(run["cards"][0])
    person.wait_idle(conversation)
    fresh, entries = person.state(conversation), {}
    while held["seq"] < fresh["seq"]:
        held = socket.event("change")
        entries |= {entry["number"]: entry for entry in held["entries"]}
    assert held | {"entries": list(entries.values()), "reset": True} == fresh | {"type": "change"}


def test_a_lost_event_is_made_up_for_by_the_next_one_or_by_the_recheck(person, web, monkeypatch):
    conversation = person.start()
    socket = web.follow(person, conversation)
    socket.event("change")

    def rename_unheard(title):
        with monkeypatch.context() as patch:
            patch.setattr("conversations.events.CHANNEL.publish", lambda message: None)
            rename(person, conversation, title)

    rename_unheard("Lost")
    web.recheck()
    assert socket.event("change")["title"] == "Lost"
    rename_unheard("Lost again")
    rename(person, conversation, "Heard")
    assert socket.event("change")["seq"] == Conversation.objects.get().seq


def test_the_sidebar_hears_of_its_owners_conversations_only(person, teammate, model, web):
    mine, theirs = web.socket(person), web.socket(teammate)
    mine.event("ping"), theirs.event("ping")
    conversation = person.start()
    person.send(conversation, "Hello")
    assert [mine.event("row")["run_status"] for _ in range(2)] == [None, "queued"]
    own = teammate.start()
    assert theirs.event("row")["id"] == own


def test_following_somebody_elses_conversation_gives_nothing(person, teammate, web):
    conversation = person.start()
    socket = web.follow(teammate, conversation)
    assert socket.event("gone", "change") == {"type": "gone", "conversation": conversation}
    rename(person, conversation, "Secret")
    teammate.start(title="Own")
    assert socket.event("change", "row")["title"] == "Own"


@pytest.mark.parametrize("lost", ["membership", "token", "account"])
def test_a_socket_closes_when_its_person_loses_their_standing(person, web, lost):
    socket = web.follow(person, person.start())
    socket.event("change")
    web.recheck()
    assert "websocket.close" not in str(socket.drain())
    if lost == "account":
        person.user.is_active = False
        person.user.save()
    else:
        (person.member if lost == "membership" else person.user.tokens.get()).delete()
    web.recheck()
    assert socket.event("close")["code"] == socket_module.RECONNECT


def test_a_session_opens_a_socket_from_our_pages_only_and_until_sign_out(person, client, web):
    client.force_login(person.user)
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
    for headers in ({}, {"Cookie": cookie, "Origin": "http://localhost:9"}):
        assert web.socket(**headers).event("close")["code"] == socket_module.SIGNED_OUT
    socket = web.socket(Cookie=cookie, Origin="http://localhost")
    socket.event("ping")
    client.logout()
    web.recheck()
    socket.event("close")


@pytest.mark.parametrize("text", ["", "[]", '{"type": "follow", "conversation": "x"}'])
def test_a_malformed_command_closes_the_socket(person, web, text):
    socket = web.socket(person)
    socket.put({"type": "websocket.receive", "text": text})
    assert socket.event("close")["code"] == socket_module.MALFORMED


def test_a_socket_that_does_not_read_is_dropped(person, web, monkeypatch):
    monkeypatch.setattr(socket_module, "MAX_UNREAD_CHARACTERS", 100)
    conversation = person.start()
    socket = web.follow(person, conversation)
    socket.event("change", "row")
    rename(person, conversation, "More")
    assert socket.event("close")["code"] == socket_module.RECONNECT


def test_an_event_stream_resumes_after_its_last_event_id(person, model, web):
    conversation = person.start()
    person.send(conversation, "Before")
    seq = person.state(conversation)["seq"]
    rename(person, conversation, "After")
    path = f"conversations/{conversation}/events/"
    stream = web.open("http", path, person, **{"Last-Event-ID": str(seq)})
    assert (b"content-type", b"text/event-stream") in stream.take()["headers"]
    event_id, kind, data, *_ = stream.take()["body"].decode().split("\n")
    event = json.loads(data.removeprefix("data: "))
    assert (event_id, kind) == (f"id: {seq + 1}", "event: change")
    assert (event["title"], event["entries"]) == ("After", [])


def test_an_event_stream_is_refused_to_others(person, teammate, web):
    path = f"conversations/{person.start()}/events/"
    assert [web.open("http", path, who).take()["status"] for who in (teammate, None)] == [404, 401]


def test_wait_returns_when_the_run_ends_or_time_is_up(person, scripted, worker, web):
    run = person.send(person.start(), script({"words": 4, "gate": "half"}))
    patient, hasty = (web.open("http", f"runs/{run}/?wait={s}", person) for s in (100, 0.1))
    assert hasty.take()["status"] == 200
    assert json.loads(hasty.take()["body"])["status"] in ("queued", "running")
    assert patient.drain() == []
    scripted.open_gate("half")
    assert patient.take()["status"] == 200
    assert json.loads(patient.take()["body"])["text"] == words(4)


def test_an_outage_during_the_access_check_lets_nothing_through(person, teammate, web, monkeypatch):
    conversation, failed = person.start(), []

    def fail(*_):
        failed.append(True)
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr("conversations.live.listener.find_visible", fail)
        socket = web.follow(teammate, conversation, since=1)
        wait_until(lambda: failed)
        web.recheck()
    rename(person, conversation, "Secret")
    assert socket.event("change", "gone")["type"] == "gone"
