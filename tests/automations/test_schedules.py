"""Automations on a schedule: when they fire, where their message goes, and in which mode."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from threading import Barrier
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.utils import timezone

from automations.schedules.firing import fire_due
from automations.schedules.models import Automation, Firing
from automations.schedules.times import following, upcoming
from conversations.models import Conversation, Run
from cubeplex.removal import cut_off
from tests.conversations.test_undo import shell
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import AuditRecord, Workspace

BERLIN = ZoneInfo("Europe/Berlin")
COMMAND = script({"calls": [call("bash", command="echo hi")]}, "Done.")


def make(person, **fields):
    usual = {"name": "Digest", "prompt": "Sum up.", "trigger": "interval", "every_minutes": 60}
    made = person.post("automations/", workspace=person.workspace_id, **usual | fields)
    return f"automations/{made['id']}/"


def come_due(**ago):
    Automation.objects.filter(paused=False).update(next_at=timezone.now() - timedelta(**ago))
    fire_due()


def history(person, path):
    return [(row["outcome"], row["reason"]) for row in person.get(f"{path}firings/")["results"]]


def turn_of(person, path):
    chat = person.post(f"{path}run/")["conversation"]
    return person.wait(person.entries(chat, "message")[-1]["run"])


@pytest.mark.parametrize(
    ("cron", "after", "expected"),
    [
        ("0 9 * * *", "03-27T00:00+01", "27 09:00 CET, 28 09:00 CEST, 29 09:00 CEST"),
        ("30 2 * * *", "03-27T00:00+01", "27 02:30 CET, 28 03:00 CEST, 29 02:30 CEST"),
        ("0,30 2 * * *", "03-28T00:00+01", "28 03:00 CEST, 29 02:00 CEST, 29 02:30 CEST"),
        ("30 2 * * *", "10-30T00:00+02", "30 02:30 CEST, 31 02:30 CEST, 01 02:30 CET"),
        ("30 2 * * *", "10-31T02:10+01", "01 02:30 CET, 02 02:30 CET, 03 02:30 CET"),
        ("0 * * * *", "10-31T01:30+02", "31 02:00 CEST, 31 02:00 CET, 31 03:00 CET"),
    ],
)
def test_a_time_of_day_fires_once_on_both_days_that_the_clocks_change(cron, after, expected):
    automation = Automation(cron=cron, time_zone=BERLIN.key)
    start = moment = datetime.fromisoformat(f"2027-{after}")
    fired = [moment := following(automation, moment + timedelta(seconds=9)) for _ in range(3)]
    assert ", ".join(f"{each.astimezone(BERLIN):%d %H:%M %Z}" for each in fired) == expected
    assert upcoming(automation, start, 3) == fired


def test_a_schedule_is_previewed_or_refused_with_the_cause(person):
    day = timezone.now().date() + timedelta(days=2)
    once = {"trigger": "once", "at": f"{day}T09:00", "time_zone": "Asia/Tokyo"}
    assert person.post("automations/preview/", **once)["next_times"] == [f"{day}T00:00:00Z"]
    for fields, words in [
        ({"trigger": "cron", "cron": "0,58 8,9 * * *"}, "every 5 minutes"),
        ({"trigger": "cron", "cron": "* * * * * *"}, "five fields"),
        ({"trigger": "cron", "cron": "0 25 * * *"}, "Bad hour"),
        ({"trigger": "interval", "every_minutes": 4}, "every 5 minutes"),
        ({"trigger": "interval"}, "how many minutes"),
        (once | {"at": "0001-01-01T00:00"}, "has passed"),
        (once | {"at": "9999-12-31T23:59Z"}, "within 366 days"),
        (once | {"time_zone": "../Mars"}, "no time zone"),
    ]:
        status, answer = person.ask("POST", "automations/preview/", fields)
        assert (status, words in answer["message"]) == (400, True), answer


def test_racing_schedulers_fire_once_after_downtime_and_deleting_leaves_the_conversation(
    person, model, django_assert_num_queries
):
    project = person.post("projects/", workspace=person.workspace_id, name="Site")["id"]
    path = make(person, project=project)
    missed = timezone.now() - timedelta(days=3, minutes=20)
    Automation.objects.update(next_at=missed)
    together = Barrier(4)

    def scheduler(_):
        together.wait()
        fire_due()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(scheduler, range(4)))
    with django_assert_num_queries(1):
        fire_due()
    assert Automation.objects.get().next_at == missed + timedelta(days=3, hours=1)
    state = person.state(Conversation.objects.get().pk)
    assert (state["project"], state["permissions"], state["editable"]) == (project, "ask", None)
    assert state["entries"][0]["automation"]["name"] == "Digest"
    with django_assert_num_queries(3):
        (listed,) = person.get("automations/")["results"]
    assert (listed["last"]["outcome"], len(listed["next_times"])) == ("queued", 5)

    assert person.do("PATCH", path, {"paused": True})["next_times"] == []
    assert len(person.do("PATCH", path, {"paused": False})["next_times"]) == 5
    person.do("DELETE", path)
    assert person.said(state["id"]) == ["Sum up."]
    changes = AuditRecord.objects.filter(target_kind="automation").order_by("pk")
    assert [each.details["change"] for each in changes] == ["added", *["changed"] * 2, "removed"]


def test_a_firing_that_cannot_happen_says_why(person, teammate, model):
    chat = person.start(open=True)
    path = make(teammate, conversation=chat)
    for _ in range(3):
        come_due(seconds=1)
    assert [outcome for outcome, _ in history(teammate, path)] == ["skipped", "queued", "queued"]
    assert "still waiting" in history(teammate, path)[0][1]
    assert person.queue(chat) == ["Sum up."]
    person.post(f"conversations/{chat}/archive/")
    assert teammate.ask("POST", f"{path}run/")[1]["code"] == "archived"
    Conversation.objects.update(open=False)
    come_due(seconds=1)
    last = teammate.get(path)["last"]
    assert (last["title"], "made private" in last["reason"]) == (None, True)
    assert [outcome for outcome, _ in history(teammate, path)][3:] == ["cancelled", "stopped"]
    assert teammate.do("PATCH", path, {"paused": True})["paused"]
    assert teammate.ask("PATCH", path, {"conversation": person.start()})[0] == 404
    assert teammate.ask("PATCH", path, {"prompt": "/clear"})[0] == 400


def test_a_completed_conversation_takes_no_firing(person, model):
    chat = person.start()
    path = make(person, conversation=chat)
    person.do("PATCH", f"conversations/{chat}/", {"status": "completed"})
    come_due(seconds=1)
    assert history(person, path) == [
        ("skipped", "This conversation is completed. Reopen it first.")
    ]
    assert person.said(chat) == []


def test_its_mode_holds_for_its_own_turns_only(person, teammate, worker, scripted):
    asking, free = person.start(open=True), person.start(permissions="auto")
    bold = make(person, conversation=asking, permissions="auto", prompt=COMMAND)
    assert turn_of(person, bold)["status"] == "completed"
    assert person.state(asking)["permissions"] == "ask"
    theirs = teammate.talk(asking, COMMAND)
    assert theirs["status"] == "waiting"
    person.post(f"{bold}run/")  # It is no guidance for that card.
    assert [row["status"] for row in person.state(asking)["queue"]] == ["waiting"]
    Workspace.objects.update(max_permissions="ask")
    teammate.answer(theirs["cards"][0], "deny")
    wait_until(lambda: history(person, bold)[0][0] == "waiting")
    Workspace.objects.update(max_permissions="auto")
    heard = Run(permissions="auto", interjections=1)
    assert Conversation.objects.get(pk=asking).permissions_for(heard) == "ask"

    step = {"calls": [call("bash", command="true", background=True)]}
    careful = make(person, conversation=free, prompt=script(step, "Started."))
    person.answer(turn_of(person, careful)["cards"][0])
    wait_until(lambda: person.entries(free, "task"))
    person.wait_idle(free)
    assert {run.permissions for run in Run.objects.filter(conversation=free)} == {"ask"}
    person.do("PATCH", careful, {"permissions": "read_only", "prompt": "Look."})
    turn_of(person, careful)
    before, now = (str(each.body["tools"]) for each in scripted.turn_requests[-2:])
    assert ("'bash'" in before, "'bash'" in now) == (True, False)


def test_a_mode_that_a_person_picks_later_holds_for_the_turn_that_its_task_wakes(person, worker):
    chat = person.start()
    step = {
        "calls": [call("bash", command="until [ -e go ]; do sleep 0.02; done", background=True)]
    }
    turn_of(person, make(person, conversation=chat, permissions="auto", prompt=script(step, "On.")))
    person.do("PATCH", f"conversations/{chat}/", {"permissions": "read_only"})
    shell(chat, "touch go")
    wait_until(lambda: len(person.entries(chat, "outcome")) == 2)
    woken = Run.objects.get(pk=person.entries(chat, "outcome")[-1]["run"])
    assert woken.conversation.permissions_for(woken) == "read_only"


def test_it_ends_with_its_owner(person, teammate, model):
    path = make(teammate)
    teammate.post(f"{path}run/")
    teammate.user.is_active = False
    teammate.user.save()
    cut_off(teammate.user)
    assert Automation.objects.get().paused
    person.do("DELETE", f"workspaces/{person.workspace_id}/members/{teammate.user.pk}/")
    assert (Automation.objects.count(), Firing.objects.count()) == (0, 0)
    assert Run.objects.get().status == "stopped"
