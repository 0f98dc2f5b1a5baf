"""Drafts, which the browser keeps until they are sent."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import ADMIN, MEMBER, sign_in
from tests.browser.tab import Tab

STORED = "JSON.stringify(localStorage)"


def test_each_conversation_keeps_its_draft_and_settings_in_every_tab(tab):
    tab.ask("Hello")
    address = tab.page.url
    tab.composer.fill("A reply")
    tab.pick("Effort:", "Max")
    tab.new_chat()
    expect(tab.composer).to_have_value("")
    tab.composer.fill("A new idea")
    tab.pick("Permissions:", "Auto")
    tab.page.reload()
    expect(tab.composer).to_have_value("A new idea")
    expect(tab.button("Permissions: Auto")).to_be_visible()

    twin = Tab(tab.page.context.new_page()).open(address)
    expect(twin.composer).to_have_value("A reply")
    expect(twin.button("Effort: Max")).to_be_visible()
    tab.open(address).composer.fill("A better reply")
    expect(twin.composer).to_have_value("A better reply")
    twin.composer.press("Enter")
    expect(tab.composer).to_have_value("")
    expect(twin.footers).to_have_count(2)
    assert "reply" not in twin.page.evaluate(STORED)


@pytest.mark.parametrize("arrived", [True, False])
def test_a_message_unacknowledged_at_a_reload_counts_once(tab, scripted, arrived):
    unanswered = []
    tab.page.route("**/conversations/", lambda route: unanswered.append(route))
    with tab.page.expect_request("**/conversations/"):
        tab.send("Only once")
    tab.frames()
    if arrived:
        unanswered[0].fetch()
    tab.page.close()

    again = Tab(tab.page.context.new_page()).open()
    expect(again.footers).to_have_count(1)
    expect(again.messages).to_have_text(["Only once"])
    expect(again.composer).to_have_value("")
    assert len(scripted.turn_requests) == 1


def test_a_message_unacknowledged_for_long_returns_to_the_composer(tab):
    tab.page.route("**/conversations/", lambda route: None)
    tab.send("From yesterday")
    tab.page.clock.set_system_time(time.time() + 86_400)
    tab.page.reload()

    expect(tab.composer).to_have_value("From yesterday")
    expect(tab.page.get_by_role("alert")).to_contain_text("page closed")


def test_another_account_or_signing_out_clears_drafts(new_tab):
    tab = new_tab(ADMIN).open()
    tab.composer.fill("A secret")
    assert "A secret" in tab.page.evaluate(STORED)
    tab.page.context.clear_cookies()
    tab.page.goto("/")
    sign_in(tab.page, MEMBER)
    expect(tab.composer).to_have_value("")
    assert "A secret" not in tab.page.evaluate(STORED)

    tab.composer.fill("Another secret")
    tab.pick("Account:", "Sign out")
    expect(tab.page.get_by_label("Password")).to_be_visible()
    assert "Another secret" not in tab.page.evaluate(STORED)
