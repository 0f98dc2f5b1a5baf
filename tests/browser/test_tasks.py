"""Background tasks, a command's live output, and taking turns with a project's folder."""

import re
from signal import SIGCONT, SIGSTOP
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import expect_accessible
from tests.browser.test_panel import PHONE
from tests.scripted import call, script

HELD = "echo begun; until [ -e go ]; do sleep 0.05; done; echo '<b>ended</b>'"


def bash(*commands, **arguments):
    return {"calls": [call("bash", command=command, **arguments) for command in commands]}


def start(tab, **fields):
    """Open a new conversation that needs no approvals."""
    fields = {"workspace": workspace(tab), "title": "Work", "permissions": "auto"} | fields
    return tab.open(f"/c/{tab.api('POST', 'conversations/', **fields)['id']}")


def workspace(tab):
    spaces = tab.api("GET", "workspaces/")["results"]
    return next(space["id"] for space in spaces if space["name"] == "Browser")


def release(tab):
    address = f"conversations/{tab.conversation_id}/files/uploads/{uuid4()}/"
    tab.api("PUT", f"{address}?offset=0", go=True)
    tab.api("POST", address, name="go", size=len('{"go":true}'))


def panel_of(tab):
    return tab.page.get_by_role("complementary", name="Side panel")


@pytest.fixture
def chat(new_tab):
    return start(new_tab())


def test_a_task_is_counted_shows_its_output_live_and_ends_with_one_row(chat):
    panel = panel_of(chat)
    chat.button("Background tasks").press("Enter")
    expect(panel).to_contain_text("No background tasks")
    chat.ask(script(bash(HELD, background=True), "Started."))
    expect(chat.button("Background tasks: 1 unfinished")).to_have_text("1")
    panel.get_by_role("button", name="Running").press("Enter")
    expect(panel.locator(".output").last).to_have_text("begun")
    expect_accessible(chat.page)

    release(chat)
    expect(panel.locator("[role=status]:not(.loading)")).to_have_text("Succeeded with exit code 0")
    expect(panel.locator(".output").last).to_have_text("begun <b>ended</b>")
    expect(chat.footers).to_have_count(2)
    chat.button("Background tasks").click()
    expect(panel).to_have_count(0)
    for row in ("Started task", "Task succeeded"):
        chat.timeline.get_by_role("button", name=row).click()
    expect(chat.timeline.locator(".output", has_text=re.compile("^begun"))).to_have_count(2)


def test_stop_task_ends_one_and_stop_all_says_stopping_until_it_is_confirmed(new_tab, site):
    tab = start(new_tab(**PHONE))
    panel = panel_of(tab)
    tab.send(script(bash("sleep 61", "sleep 62", background=True), {"words": 4, "gate": "never"}))
    expect(tab.replies).to_contain_text("w1")
    expect_accessible(tab.page)
    tab.button("Background tasks: 2 unfinished").click()
    panel.get_by_role("button", name="sleep 61").click()
    tab.button("Stop task").press("Enter")
    expect(panel.locator("[role=status]:not(.loading)")).to_contain_text("Cancelled. Stopped by")
    expect(panel).to_be_focused()
    expect(panel.get_by_role("button", name="sleep 62 Running")).to_be_visible()
    expect_accessible(tab.page)

    site.kill("sandboxd", SIGSTOP)
    try:
        tab.button("Stop all").click()
        expect(panel.get_by_role("button", name="sleep 62 Stopping")).to_be_visible()
        expect(panel.get_by_role("button", name="Stopping", exact=True)).to_be_disabled()
    finally:
        site.kill("sandboxd", SIGCONT)
    expect(panel.get_by_role("button", name="sleep 62 Cancelled")).to_be_visible()
    tab.button("Close panel").click()
    expect(tab.timeline.get_by_role("button", name="Task cancelled")).to_have_count(2)
    expect(tab.activity).to_have_count(0)


def test_missing_output_says_why_and_a_long_log_downloads(chat):
    chat.send(script(bash("seq 100000; exit 3", background=True), "Started."))
    row, retry = chat.timeline.get_by_role("button", name="Task failed"), chat.button("Retry")
    gone = {"code": "log_gone", "message": "There is no log."}
    chat.page.route("**/output/", lambda route: route.fulfill(status=410, json=gone))
    row.click()
    expect(chat.timeline).to_contain_text("There is no log.")
    expect(retry).to_have_count(0)
    row.click()

    chat.page.route("**/output/", lambda route: route.abort())
    row.click()
    expect(chat.timeline).to_contain_text("The server cannot be reached.")
    chat.page.unroute("**/output/")
    retry.click()
    expect(chat.timeline.locator(".output").last).to_contain_text("99999 100000")
    expect(chat.timeline).to_contain_text("Failed with exit code 3")
    with chat.page.expect_download() as download:
        chat.timeline.get_by_role("link", name="Download all").click()
    assert download.value.path().read_text().split() == [str(n) for n in range(1, 100001)]


def test_a_running_command_shows_its_time_and_its_output_so_far(chat):
    chat.send(script(bash(f"{HELD}; sleep 60"), "Done."))
    row = chat.timeline.get_by_role("button", name="Run echo begun")
    row.click()
    output = chat.timeline.locator(".output").last
    expect(output).to_have_text("begun")
    release(chat)
    expect(output).to_have_text("begun <b>ended</b>")
    expect(row).to_contain_text(re.compile(r"[1-9]\d* s$"))
    chat.composer.press("Escape")
    expect(output).to_contain_text("Stopped before it finished")
    expect(row).to_contain_text(re.compile("Stopped$"))


def test_writers_of_one_project_each_say_that_they_take_turns(new_tab, scripted):
    writer, own, other = new_tab(), new_tab(), new_tab(MEMBER, **PHONE)
    fields = {"workspace": workspace(writer), "name": "Turns", "open": True}
    project = writer.api("POST", "projects/", **fields)["id"]
    start(writer, project=project, title="Tax rates", open=False)
    writer.send(script(bash("true"), {"words": 4, "gate": "writer"}))
    expect(writer.replies).to_contain_text("w1")

    start(own, project=project).send(script(bash("true"), "Done."))
    expect(own.activity).to_contain_text("Waiting for Tax rates to finish")
    expect(writer.activity).to_contain_text("Another conversation is waiting")
    start(other, project=project).send(script(bash("true"), "Done."))
    expect(other.activity).to_contain_text(re.compile("Waiting for .+s conversation .* 1 more"))
    expect(writer.activity).to_contain_text("2 conversations are waiting")
    expect_accessible(other.page)

    scripted.open_gate("writer")
    expect(other.replies).to_have_text("Done.")
    expect(own.replies).to_have_text("Done.")
