"""The agent's questions."""

import pytest

from tests.scripted import call, script

pytestmark = pytest.mark.usefixtures("worker")
QUESTIONS = [
    {"question": "Which colour?", "header": "Colour", "options": ["Red", "Blue"]},
    {"question": "Which sizes?", "options": ["S", "M", "L"], "multiple": True},
]


@pytest.fixture
def asked(person):
    run = person.talk(person.start(), script({"calls": [call("ask", questions=QUESTIONS)]}))
    return run | {"answer": f"cards/{run['cards'][0]['id']}/answer/"}


def told(person, scripted, run):
    assert person.wait(run["id"])["status"] == "completed"
    return [message["content"] for message in scripted.turn_requests[-1].body["messages"][3:]]


def test_answers_reach_the_model_and_the_first_wins(person, scripted, asked):
    (card,) = asked["cards"]
    assert (card["kind"], [q["header"] for q in card["questions"]]) == (
        "question",
        ["Colour", "Question 2"],
    )
    for _ in range(2):
        person.post(asked["answer"], answers=["Green", ["S", "L"]], extra="By Friday.")
    assert told(person, scripted, asked) == [
        "Which colour?\nAnswer: Green\n\nWhich sizes?\nAnswer: S; L\n\nAlso: By Friday."
    ]
    assert person.ask("POST", asked["answer"], {"answers": ["Red", "S"]})[0] == 409


@pytest.mark.parametrize(
    "body", [{"answers": ["Red"]}, {"answers": ["Red", []]}, {"decision": "approve"}, {}]
)
def test_an_incomplete_answer_leaves_the_card_open(person, asked, body):
    assert person.ask("POST", asked["answer"], body)[0] == 400
    assert person.get(f"runs/{asked['id']}/")["status"] == "waiting"


def test_a_plain_message_answers_it(person, scripted, asked):
    person.send(asked["conversation"], "Blue, any size")
    result, message = told(person, scripted, asked)
    assert ("next message" in result, message.endswith("Blue, any size")) == (True, True)
    assert not person.entries(asked["conversation"], "message")[-1]["steered"]


def test_a_full_up_next_does_not_refuse_an_answer(person, scripted, asked, monkeypatch):
    monkeypatch.setattr("conversations.queue.MAX_QUEUED", 0)
    person.send(asked["conversation"], "Blue")
    assert told(person, scripted, asked)[-1].endswith("Blue")


def test_a_steer_is_guidance_that_arrives_once_it_is_dismissed(person, scripted, asked):
    person.send(asked["conversation"], "Keep it cheap", steer=True)
    assert person.get(f"runs/{asked['id']}/")["cards"] == asked["cards"]
    assert person.answer(asked["cards"][0], "deny")["status"] == "dismissed"
    result, message = told(person, scripted, asked)
    assert ("Dismissed" in result, message.endswith("Keep it cheap")) == (True, True)
