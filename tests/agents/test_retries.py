"""What happens when a provider fails."""

import pytest

from providers.models import Provider
from tests.factories import ProviderFactory, RouteFactory
from tests.scripted import call, script, words
from tests.services import wait_until
from tests.stack import free_port

pytestmark = pytest.mark.usefixtures("worker")


@pytest.fixture
def fallback(model, scripted):
    provider = ProviderFactory(name="Spare", base_url=scripted.url, api_key=scripted.key)
    return RouteFactory(model=model, provider=provider, name="spare", order=1).provider


@pytest.mark.parametrize("fail", [429, 500, 529, "cut", "drop", "error_in_stream"])
def test_a_passing_failure_is_retried_and_the_reply_is_shown_once(person, scripted, fail):
    conversation = person.start()
    run = person.talk(conversation, script({"fail": fail, "times": 2, "words": 8}))
    assert (run["status"], len(scripted.requests)) == ("completed", 3)
    assert [reply["text"] for reply in person.entries(conversation, "reply")] == [words(8)]
    assert scripted.requests[0].body == scripted.requests[2].body


def test_the_back_off_is_visible_and_honours_retry_after(person, scripted):
    conversation = person.start()
    run = person.send(conversation, script({"fail": 429, "retry_after": 1}))
    retry = wait_until(lambda: person.state(conversation)["run"]["retry"])
    assert (retry["attempt"], len(scripted.requests)) == (2, 1)
    person.wait(run)
    assert person.entries(conversation, "reply")[0]["created_at"][:23] >= retry["at"][:23]


def test_a_wrong_key_fails_at_once_and_names_the_provider(person, scripted):
    secret, scripted.key = scripted.key, "another"
    run = person.talk(person.start(), "Hello")
    provider = Provider.objects.get()
    assert (run["error"]["code"], run["error"]["provider"]) == ("provider_key", str(provider.pk))
    assert provider.name in run["error"]["message"]
    assert secret not in str(run)
    assert len(scripted.requests) == 1


def test_an_unreachable_provider_is_named_as_such(person):
    Provider.objects.update(base_url=f"http://127.0.0.1:{free_port()}/v1")
    assert person.talk(person.start(), "Hello")["error"]["code"] == "provider_address"


@pytest.mark.parametrize("fail", [529, "quota"])
def test_the_run_moves_to_the_next_provider(person, scripted, fallback, fail):
    scripted.respond = lambda body: (
        "Spare." if body["model"] == "spare" else {"fail": fail, "times": 99}
    )
    assert person.talk(person.start(), "Hello")["text"] == "Spare."


def test_a_provider_switched_off_mid_run_is_left(person, scripted, fallback):
    run = person.talk(person.start(), script({"calls": [call("bash", command="true")]}))
    Provider.objects.exclude(pk=fallback.pk).update(enabled=False)
    person.answer(run["cards"][0])
    person.wait(run["id"])
    assert [request.body["model"] for request in scripted.requests] == ["scripted", "spare"]


def test_the_run_fails_when_no_provider_is_left(person, scripted, fallback):
    run = person.talk(person.start(), script({"fail": 529, "times": 99}))
    assert (run["error"]["code"], run["error"]["provider"]) == ("overloaded", str(fallback.pk))


def test_try_again_goes_on_without_repeating_a_finished_command(person):
    conversation = person.start(permissions="auto")
    steps = script({"calls": [call("bash", command="true")]}, {"fail": "quota", "text": "Done."})
    failed = person.talk(conversation, steps)["id"]
    assert person.wait(person.post(f"runs/{failed}/retry/")["id"])["text"] == "Done."
    kinds = [entry["kind"] for entry in person.entries(conversation)]
    assert kinds == ["message", "reply", "tool", "reply", "outcome"]
    status, error = person.ask("POST", f"runs/{failed}/retry/", {})
    assert (status, error["code"]) == (409, "not_retryable")
