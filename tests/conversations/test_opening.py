"""A conversation that is open to its workspace."""

import pytest

pytestmark = pytest.mark.usefixtures("worker")


def set_open(who, conversation, value):
    return who.ask("PATCH", f"conversations/{conversation}/", {"open": value})[0]


def test_members_read_and_send_and_each_message_has_its_author(
    person, teammate, outsider, scripted
):
    conversation = person.start()
    person.talk(conversation, "Mine")
    assert set_open(teammate, conversation, True) == 404
    set_open(person, conversation, True)
    teammate.talk(conversation, "Theirs")
    names = [person.user.name, teammate.user.name]
    assert [e["author"]["name"] for e in teammate.entries(conversation, "message")] == names
    assert all(name in str(scripted.turn_requests[-1].body) for name in names)
    assert [row["id"] for row in teammate.get("conversations/")["results"]] == [conversation]
    assert outsider.ask("GET", f"conversations/{conversation}/")[0] == 404
    assert set_open(teammate, conversation, False) == 403


def test_making_it_private_shuts_others_out_at_once(person, teammate, web):
    sidebar = web.socket(teammate)
    sidebar.event("ping")
    conversation = person.start(open=True)
    assert sidebar.event("row")["id"] == conversation
    theirs, mine = web.follow(teammate, conversation), web.follow(person, conversation)
    theirs.event("change"), mine.event("change")
    person.do("PATCH", f"conversations/{conversation}/", {"open": False, "title": "Secret"})
    assert theirs.event("change", "row", "gone")["type"] == "gone"
    assert sidebar.event("row", "row_gone") == {"type": "row_gone", "id": conversation}
    assert mine.event("change", "gone")["title"] == "Secret"
