"""Stopping a turn."""

import pytest
from playwright.sync_api import expect

from tests.scripted import call, script

WAYS = {
    "button": lambda tab: tab.button("Stop").click(),
    "escape": lambda tab: tab.composer.press("Escape"),
    "command": lambda tab: tab.send("/stop"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_stop_keeps_the_text_so_far_and_is_no_error(tab, way):
    tab.send(script({"words": 20, "gate": "never"}))
    expect(tab.replies).to_contain_text("w5")
    WAYS[way](tab)

    expect(tab.button("Stopped")).to_be_visible()
    expect(tab.replies).to_contain_text("w5")
    expect(tab.messages).to_have_count(1)
    expect(tab.page.get_by_role("alert")).to_have_count(0)


def test_nothing_is_sent_while_stopping_and_the_stop_clears_a_card(tab, scripted):
    tab.send(script({"calls": [call("bash", command="true")]}))
    expect(tab.button("Approve")).to_be_visible()
    held = []
    tab.page.route("**/stop/", lambda route: held.append(route))

    tab.page.get_by_role("button", name="Effort:").click()
    tab.page.keyboard.press("Escape")  # This one only closes the menu.
    tab.button("Stop").click()
    expect(tab.button("Stopping")).to_be_disabled()
    tab.send("Too soon")
    expect(tab.composer).to_have_value("Too soon")

    held[0].continue_()
    expect(tab.button("Stopped")).to_be_visible()
    expect(tab.button("Approve")).to_be_hidden()
    expect(tab.button("Send")).to_be_enabled()
    assert len(scripted.turn_requests) == 1
