"""Outgoing webhooks: what is told to whom, and how it gets there."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from automations.hooks import outbox
from automations.hooks.models import Webhook, WebhookDelivery, WebhookEvent
from automations.hooks.sending import Sender
from conversations.models import Run
from conversations.runs import stop_run
from cubeplex.tidying.erasing import finish_purges
from sandboxes.models import PrivateHost
from tests.agents.test_subagents import script
from tests.automations.receiver import Receiver
from tests.scripted import call
from tests.services import wait_until
from workspaces.models import AuditRecord

deliveries = WebhookDelivery.objects


@pytest.fixture
def receiver(transactional_db):
    with Receiver() as started:
        PrivateHost.objects.create(host=started.host)
        yield started


@pytest.fixture
def send(loop):
    """Send all that is due, and wait for that many tries to be logged in all."""
    sender = Sender()

    def send(tries):
        loop.call(sender.take, outbox.due_webhooks())
        wait_until(lambda: sum(map(len, deliveries.values_list("log", flat=True))) == tries)

    yield send
    loop.run(sender.background.close())


def add(person, receiver, name="hook", events=WebhookEvent.values):
    path = f"workspaces/{person.workspace_id}/webhooks/"
    webhook = person.post(path, url=f"http://{receiver.host}/{name}", events=events)
    return webhook | {"path": f"{path}{webhook['id']}/"}


def log(person, webhook):
    return person.get(f"{webhook['path']}deliveries/")["results"]


def stop_a_turn(person, chat):
    person.post(f"runs/{person.send(chat, 'Hello')}/stop/")


def test_each_milestone_of_a_turn_is_sent_once_and_signed(person, worker, receiver, send):
    events = [event for event in WebhookEvent.values if event.startswith("run.")]
    every, failures = add(person, receiver, "a", events), add(person, receiver, "b", ["run.failed"])
    chat = person.start(title="Größe")
    write = script({"calls": [call("write", path="a.txt", content="a")]})
    delegated = person.send(chat, script({"calls": [call("delegate", name="A", prompt=write)]}))
    person.answer(person.wait(delegated)["cards"][0], "deny")
    person.wait_idle(chat)
    person.talk(chat, "/clear")
    stopped = person.talk(chat, write)["id"]
    person.post(f"runs/{stopped}/stop/")
    failed = person.talk(chat, script({"fail": "quota"}))
    send(6)

    told = receiver.events(every)
    assert [(each["type"], each["data"]["run"]["id"]) for each in told] == [
        *(("run.waiting", delegated), ("run.completed", delegated)),
        *(("run.waiting", stopped), ("run.stopped", stopped), ("run.failed", failed["id"])),
    ]
    about = {"id": chat, "title": "Größe", "workspace": person.workspace_id, "project": None}
    assert [each["data"] for each in receiver.events(failures)] == [
        {"conversation": about, "run": {"id": failed["id"], "error": failed["error"]}}
    ]
    assert [each["id"] for each in reversed(log(person, every))] == [each["id"] for each in told]


def test_each_change_of_status_is_sent(person, receiver, send):
    webhook, chat = add(person, receiver), person.start(backlog=True)
    for status in ("completed", "completed", "archived"):
        person.do("PATCH", f"conversations/{chat}/", {"status": status})
    person.post(f"conversations/{chat}/restore/")
    send(3)
    told = [each["data"] for each in receiver.events(webhook)]
    assert [(each["previous_status"], each["status"]) for each in told] == [
        *(("backlog", "completed"), ("completed", "archived"), ("archived", "completed"))
    ]


def test_an_event_commits_with_its_cause_and_costs_nothing_unwanted(person, model, receiver):
    webhook = add(person, receiver, events=["run.stopped"])
    run = Run.objects.get(pk=person.send(person.start(), "Hello"))
    with transaction.atomic():
        stop_run(run)
        assert deliveries.count() == 1
        transaction.set_rollback(True)
    assert not deliveries.exists()

    person.do("PATCH", webhook["path"], {"enabled": False})
    with CaptureQueriesContext(connection) as queries:
        stop_run(run)
    assert queries and not [each for each in queries if "automations_webhook" in each["sql"]]
    assert person.ask("POST", f"{webhook['path']}test/")[1]["code"] == "webhook_off"


def test_a_webhook_tells_only_of_what_its_owner_can_see(
    person, teammate, outsider, model, receiver, send, sandbox_host
):
    admins, own, _ = (
        add(each, receiver, name, ["run.stopped"])
        for each, name in ((person, "admin"), (teammate, "own"), (outsider, "outsider"))
    )
    private, shared = teammate.start(), teammate.start()
    teammate.do("PATCH", f"conversations/{shared}/", {"open": True})
    for chat in (private, shared):
        stop_a_turn(teammate, chat)
    (queued,) = log(person, admins)
    assert (queued["conversation"], deliveries.count()) == (shared, 3)

    teammate.do("PATCH", f"conversations/{shared}/", {"open": False})
    send(3)
    assert [path for path, *_ in receiver.calls] == ["/own", "/own"]
    assert log(person, admins) == []
    assert person.ask("POST", f"{admins['path']}deliveries/{queued['id']}/redeliver/")[0] == 404

    teammate.post(f"conversations/{shared}/archive/")
    teammate.post(f"conversations/{shared}/purge/")
    finish_purges()
    assert [str(each.conversation_id) for each in deliveries.all()] == [private]
    person.do("DELETE", f"workspaces/{person.workspace_id}/members/{teammate.user.pk}/")
    assert not deliveries.exists() and not Webhook.objects.filter(pk=own["id"]).exists()


def test_a_delivery_backs_off_fails_is_redelivered_and_is_pruned(person, receiver, send):
    webhook, receiver.status = add(person, receiver), 503
    sent = person.post(f"{webhook['path']}test/")["id"]
    assert outbox.claim(webhook["id"]) and not outbox.claim(webhook["id"])  # Its sender is killed.
    for tries, seconds in enumerate([*outbox.RETRY_AFTER[1:], None], 1):
        deliveries.update(due_at=timezone.now())
        send(tries)
        due = deliveries.get().due_at
        assert (due and (due - timezone.now()).total_seconds()) == pytest.approx(seconds, abs=9)
    assert person.get(webhook["path"])["last_status"] == "failed"
    assert {each["id"] for each in receiver.events(webhook)} == {sent}

    receiver.status, receiver.calls = 200, []
    webhook |= person.post(f"{webhook['path']}secret/")
    person.post(f"{webhook['path']}deliveries/{sent}/redeliver/")
    send(8)
    assert [(e["id"], e["type"]) for e in receiver.events(webhook)] == [(sent, "webhook.test")]
    (delivery,) = log(person, webhook)
    assert delivery["status"] == "delivered"
    assert [each["status"] for each in delivery["log"]] == [503] * 7 + [200]

    deliveries.update(created_at=timezone.now() - outbox.KEPT_FOR - timedelta(minutes=1))
    fresh = person.post(f"{webhook['path']}test/")["id"]
    outbox.prune()
    assert [each["id"] for each in log(person, webhook)] == [fresh]


def test_a_bad_receiver_holds_up_only_itself(person, receiver, send, monkeypatch):
    names = ("silent", "endless", "moved", "hangs-up", "fine")
    hooks = {name: add(person, receiver, name) for name in names}
    for name in ("silent", *names):
        person.post(f"{hooks[name]['path']}test/")
    send(4)
    assert {name: [t["error"] for t in log(person, hooks[name])[0]["log"]] for name in names} == {
        **{"silent": [], "endless": [""], "fine": [""]},
        "moved": ["The receiver answered 307. Redirects are not followed."],
        "hangs-up": ["The connection ended without an HTTP answer."],
    }
    wait_until(lambda: sorted(path[1:] for path, *_ in receiver.calls) == sorted(names))

    monkeypatch.setattr("automations.hooks.sending.TIMEOUT", 0.05)
    person.post(f"{(late := add(person, receiver, 'silent'))['path']}test/")
    send(5)
    assert log(person, late)[0]["log"][0]["error"] == "No answer within 0.05 seconds."


def test_addresses_are_checked_and_the_secret_is_shown_once(person, receiver, send, monkeypatch):
    webhook, path = add(person, receiver, "key"), f"workspaces/{person.workspace_id}/webhooks/"
    PrivateHost.objects.all().delete()
    person.post(f"{webhook['path']}test/")
    send(1)
    assert "not a public address" in log(person, webhook)[0]["log"][0]["error"]
    assert receiver.calls == []

    monkeypatch.setattr("automations.hooks.actions.MAX_WEBHOOKS", 1)
    for url, code in {
        f"http://{receiver.host}/": "private_address",
        f"http://localhost:{receiver.server_port}/": "private_address",
        **dict.fromkeys(["a.test", "ftp://a.test", "http://[", "http://a:b@a.test"], "invalid_url"),
        "https://a.test/": "too_many_webhooks",
    }.items():
        assert person.ask("POST", path, {"url": url, "events": ["run.failed"]})[1]["code"] == code
    assert person.ask("PATCH", webhook["path"], {"url": f"http://{receiver.host}/b"})[0] == 400
    assert person.ask("PATCH", webhook["path"], {"events": []})[0] == 400

    with connection.cursor() as cursor:
        cursor.execute("SELECT secret FROM automations_webhook")
        stored = cursor.fetchall()
    (audited,) = AuditRecord.objects.filter(target_kind="webhook").values_list("details", flat=True)
    assert webhook["secret"] not in str([stored, audited, person.get(path)])
    assert audited["name"] == receiver.host
