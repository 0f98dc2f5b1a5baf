"""Approval cards, permission modes and the sandbox."""

import json

from playwright.sync_api import expect

from tests.scripted import call, script


def last_request(scripted):
    return json.dumps(scripted.turn_requests[-1].body["messages"][-2:])


def test_each_call_has_its_own_card_and_a_denied_one_never_runs(tab, scripted):
    calls = [
        call("write", path="a.txt", content="a line\n"),
        call("bash", command="ls; expr 6 + 7"),
    ]
    tab.send(script({"calls": calls}, "Finished."))
    write, command = (tab.page.locator(".approval", has_text=text) for text in ("a.txt", "expr"))
    expect(write.locator(".added")).to_have_text("+a line")
    expect(tab.sidebar.locator("[aria-current]").get_by_text("Your turn")).to_be_visible()

    write.get_by_role("button", name="Deny").click()
    tab.page.keyboard.type("Not that file")
    tab.page.keyboard.press("Enter")
    command.get_by_role("button", name="Approve", exact=True).click()

    expect(tab.replies).to_have_text(["Finished."])
    assert "Not that file" in last_request(scripted)
    expect(tab.page.get_by_role("button", name="Write a.txt")).to_contain_text("Denied")
    tab.page.get_by_role("button", name="Ran ls").click()
    expect(tab.page.locator(".tool-details dd")).to_have_text(["ls; expr 6 + 7", "13"])


def test_approve_similar_covers_the_same_command_again(tab):
    step = {"calls": [call("bash", command="true")]}
    tab.send(script(step, step, "Twice."))
    tab.button("Approve similar").click()

    expect(tab.replies).to_have_text(["Twice."])
    expect(tab.button("Ran true")).to_have_count(2)


def test_auto_asks_nothing_and_a_restart_keeps_only_files(tab):
    tab.pick("Permissions:", "Auto")
    tab.ask(script({"calls": [call("bash", command="touch kept /tmp/lost")]}))
    tab.pick("Conversation menu", "Restart sandbox")
    expect(tab.page.get_by_text("The sandbox has restarted")).to_be_visible()

    tab.ask(script({"calls": [call("bash", command="ls; find /tmp -name lost")]}))
    tab.page.get_by_role("button", name="Ran ls").click()
    expect(tab.page.locator(".tool-details dd").last).to_have_text("kept")


def test_a_card_hides_no_part_of_a_long_command(tab):
    tab.send(script({"calls": [call("bash", command="echo hi" + "\n" * 40 + "echo last")]}))
    command = tab.page.locator(".approval .output")
    expect(command).to_contain_text("echo last")
    assert command.evaluate("box => box.scrollHeight <= box.clientHeight")
    tab.button("Stop").click()
