"""A conversation's status follows GitHub, by webhook or by polling."""

from urllib.parse import urlencode

from asgiref.sync import async_to_sync
from django.utils import timezone

from conversations.pulls import actions, records
from conversations.pulls.following import HINTED, POLLED, reread_due
from conversations.pulls.models import PullRequest
from tests.github.conftest import deliver, standing
from tests.github.stand_in import TOKEN


def poll():
    PullRequest.objects.exclude(check_at=None).update(check_at=timezone.now())
    reread_due()


def test_polling_follows_each_change_and_says_when_it_cannot(
    person, github, task, django_assert_num_queries
):
    (pull,) = github.pulls
    for news, expected in [
        ({"draft": False}, ("under_review", "ready")),
        ({"draft": True}, ("active", "draft")),
        ({"draft": False}, ("under_review", "ready")),
        ({"state": "closed"}, ("active", "closed")),
        ({"state": "open"}, ("under_review", "ready")),
    ]:
        pull.update(news)
        poll()
        assert standing(person, task) == expected

    person.do("PATCH", f"conversations/{task}/", {"status": "backlog"})
    seq = person.state(task)["seq"]
    poll()
    assert (github.exchanges[-1].status, person.state(task)["seq"]) == (304, seq)
    assert PullRequest.objects.get().check_at <= timezone.now() + POLLED
    with django_assert_num_queries(1):
        reread_due()

    github.tokens["acme"] = "another"
    poll()
    assert "Bad credentials" in person.state(task)["pull_request"]["problem"]
    assert person.ask("POST", f"conversations/{task}/pull-request/resume/")[0] == 424
    github.tokens["acme"] = TOKEN
    github.merge(1)
    status, refusal = person.ask("POST", f"conversations/{task}/pull-request/resume/")
    assert (status, refusal["code"]) == (409, "pull_request_closed")
    assert standing(person, task) == ("completed", "merged")
    assert person.state(task)["pull_request"]["problem"] == ""
    assert PullRequest.objects.get().check_at is None


def test_a_webhook_is_only_a_hint_and_must_be_signed(person, github, task):
    reread_due()
    github.pulls[0]["draft"] = False
    assert deliver(github, 1, secret="a guess") == 403
    assert deliver(github, 2**40) == 204
    reread_due()
    assert standing(person, task) == ("active", "draft")

    for action in ("ready_for_review", "ready_for_review", "converted_to_draft", "closed"):
        assert deliver(github, 1, action, encode=lambda text: urlencode({"payload": text})) == 204
        reread_due()
        assert standing(person, task) == ("under_review", "ready")
    assert POLLED < PullRequest.objects.get().check_at - timezone.now() <= HINTED


def test_a_reading_that_was_overtaken_is_not_believed(person, github, task):
    reread_due()
    before, stale = records.find(task), records.seen_in(github.pulls[0])
    async_to_sync(actions.switch)(records.find(task), "ready")
    records.store_read(before, stale)
    assert standing(person, task) == ("under_review", "ready")
    assert PullRequest.objects.get().check_at <= timezone.now()
