"""The model names a conversation once."""

import pytest

from providers.models import Usage
from tests.scripted import script
from tests.services import wait_until

pytestmark = pytest.mark.usefixtures("worker")


def title_was_written():
    return Usage.objects.filter(purpose="title").exists()


def test_the_title_is_the_message_until_the_model_writes_one(person, scripted):
    scripted.respond = lambda body: None if body.get("tools") else {"text": '"Sums."', "gate": "t"}
    conversation = person.start(title="")
    assert person.talk(conversation, "What is\n2 + 2?")["status"] == "completed"
    assert person.state(conversation)["title"] == "What is 2 + 2?"
    scripted.open_gate("t")
    wait_until(title_was_written)
    person.talk(conversation, "And 3 + 3?")
    assert person.state(conversation)["title"] == "Sums"
    assert sum(request.is_side_call for request in scripted.requests) == 1


def test_a_persons_title_is_never_overwritten(person, scripted):
    scripted.respond = lambda body: None if body.get("tools") else {"text": "Theirs", "gate": "t"}
    conversation = person.start(title="")
    person.talk(conversation, "Hello")
    person.do("PATCH", f"conversations/{conversation}/", {"title": "Mine"})
    scripted.open_gate("t")
    wait_until(title_was_written)
    assert person.state(conversation)["title"] == "Mine"


def test_a_first_turn_that_needed_another_try_still_gets_one_title(person, scripted):
    conversation = person.start(title="")
    person.talk(conversation, script({"fail": "cut", "words": 6}))
    wait_until(title_was_written)
    person.talk(conversation, "Thanks")
    assert person.state(conversation)["title"] == scripted.side_text
    assert sum(request.is_side_call for request in scripted.requests) == 1
