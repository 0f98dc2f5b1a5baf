"""Up next, steering, guidance and pausing."""

import pytest

from tests.scripted import call, script
from tests.services import wait_until

pytestmark = pytest.mark.usefixtures("worker")
COMMAND = {"calls": [call("bash", command="true")]}


@pytest.fixture
def busy(person, scripted):
    """An open conversation whose final reply is held at the gate `reply`."""
    conversation = person.start(open=True)
    person.send(conversation, script({"words": 4, "gate": "reply"}))
    wait_until(lambda: "reply" in scripted.held)
    return conversation


def stop(person, conversation):
    person.post(f"runs/{person.state(conversation)['run']['id']}/stop/")


def times_sent(scripted, text):
    return str(scripted.turn_requests[-1].body["messages"]).count(text)


def test_rows_are_edited_moved_and_deleted_then_sent_in_order(person, scripted, busy):
    for text in ("a", "b", "c", "d"):
        person.send(busy, text)
    person.do("PATCH", person.row(busy, "a"), {"text": "A"})
    person.post(person.row(busy, "d") + "move/", position=0)
    gone = person.row(busy, "b")
    assert [row["text"] for row in person.do("DELETE", gone)["queue"]] == ["d", "A", "c"]
    sent = person.row(busy, "c")
    scripted.open_gate("reply")
    person.wait_idle(busy)
    assert person.said(busy)[1:] == ["d", "A", "c"]
    assert person.ask("PATCH", sent, {"text": "Late"})[1]["code"] == "already_sent"
    assert person.ask("DELETE", gone)[0] == 404


def test_only_its_author_changes_a_row_and_an_admin_may_delete_it(person, teammate, outsider, busy):
    person.send(busy, "Owner's")
    teammate.send(busy, "Member's")
    owners, members = person.row(busy, "Owner's"), person.row(busy, "Member's")
    changes = [("PATCH", "", {"text": "x"}), ("POST", "move/", {"position": 0})]
    changes += [("POST", f"{verb}/", None) for verb in ("steer", "send", "aside")]
    for method, verb, body in changes:
        assert person.ask(method, members + verb, body)[0] == 403
        assert outsider.ask(method, members + verb, body)[0] == 404
    assert teammate.ask("DELETE", owners)[0] == 403
    person.do("DELETE", members)
    assert teammate.queue(busy) == ["Owner's"]


def test_a_creator_deletes_the_rows_of_those_they_have_shut_out(person, teammate, scripted):
    conversation = teammate.start(open=True)
    teammate.send(conversation, script({"words": 4, "gate": "reply"}))
    person.send(conversation, "Left behind")
    row = teammate.row(conversation, "Left behind")
    teammate.do("PATCH", f"conversations/{conversation}/", {"open": False})
    assert teammate.ask("PATCH", row, {"text": "x"})[0] == 403
    assert teammate.do("DELETE", row)["queue"] == []


@pytest.mark.parametrize("from_a_row", [False, True])
def test_a_steer_reaches_the_turn_after_its_tool_results(person, scripted, from_a_row):
    conversation = person.start(permissions="auto")
    run = person.send(conversation, script(COMMAND | {"words": 4, "gate": "step"}))
    wait_until(lambda: "step" in scripted.held)
    person.send(conversation, "Later")
    person.send(conversation, "Use blue", steer=not from_a_row)
    if from_a_row:
        person.post(person.row(conversation, "Use blue") + "steer/")
    assert [row["status"] for row in person.state(conversation)["queue"]] == ["steering", "waiting"]
    scripted.open_gate("step")
    person.wait_idle(conversation)
    *_, result, steer = scripted.turn_requests[1].body["messages"]
    assert (result["role"], steer["content"].endswith("Use blue")) == ("tool", True)
    _, steered, later = person.entries(conversation, "message")
    assert (steered["steered"], steered["run"], later["steered"]) == (True, run, False)
    assert times_sent(scripted, "Use blue") == 1


def test_a_steer_that_comes_too_late_is_first_in_line(person, scripted, busy):
    person.send(busy, "Waiting")
    person.send(busy, "Too late", steer=True)
    scripted.open_gate("reply")
    person.wait_idle(busy)
    assert person.said(busy)[1:] == ["Too late", "Waiting"]
    assert (len(person.entries(busy, "outcome")), times_sent(scripted, "Too late")) == (3, 1)


def test_a_command_or_somebody_elses_turn_cannot_be_steered(person, teammate, busy):
    teammate.send(busy, "Mine", steer=True)
    person.send(busy, "/compact", steer=True)
    person.send(busy, "Could")
    teammate.post(teammate.row(busy, "Mine") + "steer/")
    rows = person.state(busy)["queue"]
    assert [(row["status"], row["steerable"]) for row in rows] == [
        ("waiting", False),
        ("waiting", False),
        ("waiting", True),
    ]


@pytest.mark.parametrize("decision", ["approve", "deny"])
def test_guidance_waits_for_the_card_and_can_be_cancelled(person, teammate, scripted, decision):
    conversation = person.start(open=True)
    run = person.talk(conversation, script(COMMAND))
    teammate.send(conversation, "Be careful")
    person.send(conversation, "Never mind")
    person.do("DELETE", person.row(conversation, "Never mind"))
    state = person.state(conversation)
    assert (state["queue"][0]["status"], state["held"]["code"]) == ("guidance", "card")
    teammate.answer(state["run"]["cards"][0], decision)
    assert person.wait(run["id"])["status"] == "completed"
    assert (times_sent(scripted, "Be careful"), times_sent(scripted, "Never mind")) == (1, 0)
    assert len(person.entries(conversation, "outcome")) == 1


def test_stop_on_a_card_cancels_guidance_visibly(person, scripted):
    conversation = person.start()
    person.talk(conversation, script(COMMAND))
    person.send(conversation, "Be careful")
    stop(person, conversation)
    assert person.entries(conversation, "message")[1]["status"] == "cancelled"
    person.talk(conversation, "Next")
    assert times_sent(scripted, "Be careful") == 0


@pytest.mark.parametrize("restart", ["a new message", "send now"])
def test_a_stop_pauses_up_next_until_a_member_restarts_it(person, teammate, busy, restart):
    person.send(busy, "First")
    teammate.send(busy, "Second")
    stop(teammate, busy)
    person.wait_idle(busy)
    state = person.state(busy)
    assert (state["held"]["code"], len(state["queue"])) == ("stopped", 2)
    if restart == "send now":
        teammate.post(teammate.row(busy, "Second") + "send/")
        expected = ["Second", "First"]
    else:
        assert teammate.send(busy, "New")
        expected = ["New", "First", "Second"]
    person.wait_idle(busy)
    assert person.said(busy)[1:] == expected


def test_a_message_sent_while_stopping_is_not_left_paused(person, busy, monkeypatch):
    monkeypatch.setattr("conversations.workers.tell_holder", lambda *_: None)
    stop(person, busy)
    person.send(busy, "Instead")
    person.wait_idle(busy)
    assert person.said(busy)[1:] == ["Instead"]


@pytest.mark.parametrize(("first", "why"), [("Hello", "failed"), ("/compact", "command_failed")])
def test_a_failure_pauses_up_next_and_try_again_restarts_it(person, scripted, busy, first, why):
    person.send(busy, first)
    person.send(busy, "After")
    scripted.respond = lambda body: {"fail": "quota"}
    scripted.open_gate("reply")
    person.wait_idle(busy)
    assert (person.state(busy)["held"]["code"], person.queue(busy)) == (why, ["After"])
    scripted.respond = lambda body: None
    person.post(f"runs/{person.entries(busy)[-1]['run']}/retry/")
    person.wait_idle(busy)
    assert person.said(busy)[-1] == "After"
    assert len(person.entries(busy, "summary")) == (first == "/compact")


def test_a_long_row_travels_shortened_and_is_kept_whole(person, busy):
    person.send(busy, text := "word " * 2000)
    (row,) = person.state(busy)["queue"]
    assert (row["shortened"], len(row["text"])) == (True, 4000)
    assert person.get(person.row(busy, row["text"]))["text"] == text
