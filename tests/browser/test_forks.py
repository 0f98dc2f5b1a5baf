"""Continuing in a new task from the end of a turn."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.scripted import call, script

FORK = "Continue in a new task"


def test_a_fork_has_the_history_up_to_its_turn(new_tab):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open()
    for answer in ("One.", "Two.", "Three."):
        tab.ask(script(answer))

    tab.button(FORK).nth(1).press("Enter")

    expect(tab.sidebar.locator("[aria-current]")).to_contain_text("(fork)")
    expect(tab.replies).to_have_text(["One.", "Two."])
    tab.button("Copy reply").last.click()
    expect(tab.button("Copied")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == "Two."


def test_a_copied_failure_is_marked_but_cannot_be_tried_again(tab):
    tab.ask(script({"fail": "quota"}))
    expect(tab.button("Try again")).to_be_visible()

    tab.button(FORK).click()

    expect(tab.page.get_by_role("heading", level=1)).to_contain_text("(fork)")
    expect(tab.button("Failed")).to_be_visible()
    expect(tab.button("Try again")).to_have_count(0)


@pytest.mark.parametrize("choice", ["Wait", "Stop it"])
def test_a_fork_asks_about_a_running_command_and_then_goes_on_by_itself(tab, choice):
    tab.pick("Permissions:", "Auto")
    tab.ask(script("One."))
    tab.send(script({"calls": [call("bash", command="tail -f /dev/null")]}))
    expect(tab.page.locator(".fold-icon .spinner")).to_be_visible()
    original = tab.conversation_id

    tab.button(FORK).click()
    expect(tab.button("Wait")).to_be_focused()
    expect_accessible(tab.page)
    tab.button(choice).click()
    if choice == "Wait":
        expect(tab.page.get_by_role("dialog")).to_contain_text("Waiting for it to finish")
        other = tab.page.context.new_page()
        other.goto(f"/c/{original}")
        other.get_by_role("button", name="Stop", exact=True).click()

    expect(tab.page.get_by_role("heading", level=1)).to_contain_text("(fork)")
    expect(tab.messages).to_have_count(1)
    expect(tab.sidebar.locator(f'[href="/c/{original}"] .spinner')).to_have_count(0)


def test_stopping_for_a_fork_ends_a_background_task_too(tab):
    tab.pick("Permissions:", "Auto")
    tab.ask(script({"calls": [call("bash", command="tail -f /dev/null", background=True)]}))

    tab.button(FORK).click()
    tab.button("Stop it").click()

    expect(tab.page.get_by_role("heading", level=1)).to_contain_text("(fork)")
