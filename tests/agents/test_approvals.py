"""Permission modes and approval cards."""

import pytest

from conversations.models import Run
from tests.scripted import call, script

pytestmark = pytest.mark.usefixtures("worker")


def bash(command):
    return {"calls": [call("bash", command=command)]}


def told(scripted):
    """Return the tool results in the model's latest request."""
    messages = scripted.turn_requests[-1].body["messages"]
    return [message["content"] for message in messages if message["role"] == "tool"]


def files(person, conversation):
    person.talk(conversation, script({"calls": [call("glob", pattern="*")]}))
    return person.entries(conversation, "tool")[-1]["blocks"][1]["text"]


def test_a_command_waits_for_approval_and_its_output_reaches_the_model(person, scripted):
    run = person.talk(person.start(), script(bash("echo $((6 * 7))"), "It is 42."))
    (card,) = run["cards"]
    assert (run["status"], card["kind"], card["target"]) == (
        "waiting",
        "approval",
        "echo $((6 * 7))",
    )
    assert Run.objects.get().lease_until is None
    person.answer(card)
    assert person.wait(run["id"])["text"] == "It is 42."
    assert told(scripted) == ["42"]


def test_a_denied_command_never_runs_and_the_model_gets_the_reason(person, scripted):
    conversation = person.start()
    both = {"calls": [call("bash", command="touch denied"), call("bash", command="touch allowed")]}
    run = person.talk(conversation, script(both, "Understood."))
    person.answer(run["cards"][0], "deny", reason="Not that file.")
    person.answer(run["cards"][1])
    person.wait(run["id"])
    assert "denied this call" in told(scripted)[0]
    assert "Not that file." in told(scripted)[0]
    assert files(person, conversation).split() == ["allowed"]


def test_a_batch_starts_only_once_every_card_is_answered(person):
    conversation = person.start()
    calls = [call("write", path="a", content="one\n"), call("edit", path="a", old="one", new="two")]
    run = person.talk(conversation, script({"calls": [*calls, call("read", path="a")]}))
    assert "-one\n+two" in run["cards"][1]["diff"]
    person.answer(run["cards"][0])
    assert person.get(f"runs/{run['id']}/")["status"] == "waiting"
    statuses = [entry["status"] for entry in person.entries(conversation, "tool")]
    assert statuses == ["pending", "waiting", "pending"]
    person.answer(run["cards"][1])
    person.wait(run["id"])
    assert "two" in person.entries(conversation, "tool")[2]["blocks"][1]["text"]


def test_the_first_answer_wins_and_repeating_it_is_harmless(person):
    run = person.talk(person.start(), script(bash("true")))
    (card,) = run["cards"]
    assert [person.answer(card, "deny")["status"] for _ in range(2)] == ["denied"] * 2
    status, error = person.ask("POST", f"cards/{card['id']}/answer/", {"decision": "approve"})
    assert (status, error["code"]) == (409, "card_closed")


def test_approve_similar_covers_the_same_target_for_this_run_only(person):
    def write(path):
        return call("write", path=path, content="x")

    conversation = person.start()
    steps = script({"calls": [write("a"), write("./a")]}, {"calls": [write("a"), write("b")]})
    run = person.talk(conversation, steps)
    person.answer(run["cards"][0], similar=True)
    (other,) = person.wait(run["id"])["cards"]
    assert other["target"] == "b"
    person.answer(other)
    assert person.wait(run["id"])["status"] == "completed"
    assert person.talk(conversation, script({"calls": [write("a")]}))["status"] == "waiting"


def test_a_card_outlives_its_worker(person, worker):
    run = person.talk(person.start(), script(bash("true"), "Done."))
    worker.crash()
    person.answer(run["cards"][0])
    worker.start()
    assert person.wait(run["id"])["text"] == "Done."


def test_read_only_offers_nothing_that_changes_and_runs_none_that_is_asked(person, scripted):
    conversation = person.start(permissions="read_only")
    person.talk(conversation, script(bash("touch made")))
    offered = [tool["function"]["name"] for tool in scripted.turn_requests[0].body["tools"]]
    assert offered[:7] == ["read", "glob", "grep", "task", "present", "ask", "reread"]
    assert not {"bash", "write", "edit", "remember", "forget"} & set(offered)
    assert "no tool named" in told(scripted)[0]
    assert "made" not in files(person, conversation)


def test_an_admins_cap_holds_for_a_run_already_under_way(person):
    conversation = person.start()
    run = person.talk(conversation, script(bash("touch made")))
    person.do("PATCH", f"workspaces/{person.workspace_id}/", {"max_permissions": "read_only"})
    person.answer(run["cards"][0])
    person.wait(run["id"])
    assert "Read only" in person.entries(conversation, "tool")[0]["blocks"][1]["text"]
    assert person.state(conversation)["permissions"] == "read_only"
    status, error = person.ask("PATCH", f"conversations/{conversation}/", {"permissions": "auto"})
    assert (status, error["code"]) == (403, "permissions_capped")


@pytest.mark.parametrize(
    ("name", "args", "cause"),
    [
        ("bash", '{"command": "touch made', "not valid"),
        ("bash", '["touch made"]', "not valid"),
        ("bash", {"cmd": "touch made"}, "command: Field required"),
        ("shell.exec", {"command": "touch made"}, "no tool named"),
    ],
)
def test_a_bad_call_is_explained_to_the_model_and_nothing_runs(person, scripted, name, args, cause):
    conversation = person.start(permissions="auto")
    run = person.talk(conversation, script({"calls": [{"name": name, "args": args}]}, "Sorry."))
    assert run["text"] == "Sorry."
    assert cause in told(scripted)[0]
    assert "made" not in files(person, conversation)


def test_conversations_do_not_share_files(person):
    first = person.start(permissions="auto")
    person.talk(first, script(bash("touch private")))
    assert "private" in files(person, first)
    assert "private" not in files(person, person.start())
