"""Failed turns and refused messages: the cause is shown, and typed text is not lost."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER
from tests.scripted import script
from tests.scripted.server import KEY


def test_a_wrong_key_leads_an_admin_to_the_provider_and_try_again_reruns(tab, scripted):
    scripted.key = "another key"
    tab.ask(script("It works now."))
    banner = tab.page.get_by_role("alert")
    expect(banner).to_contain_text("key")
    expect(banner.get_by_role("link")).to_have_attribute("href", re.compile(r"\?provider=\w"))
    tab.button("Failed").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Incorrect API key")

    scripted.key = KEY
    tab.button("Try again").click()
    expect(tab.replies).to_have_text(["It works now."])
    expect(banner).to_be_hidden()
    expect(tab.composer).to_be_focused()
    expect(tab.messages).to_have_count(1)


def test_a_member_is_told_to_ask_an_admin(new_tab):
    tab = new_tab(MEMBER).open()
    tab.ask(script({"fail": "quota"}))

    expect(tab.page.get_by_role("alert")).to_contain_text("Ask a site admin")
    expect(tab.page.get_by_role("alert").get_by_role("link")).to_have_count(0)


def test_a_rate_limit_shows_its_back_off(tab):
    tab.send(script({"fail": 429, "retry_after": 20}))

    expect(tab.activity).to_contain_text(re.compile(r"Trying again in \d+ s"))
    tab.button("Stop").click()
    expect(tab.button("Stopped")).to_be_visible()


def test_a_refused_message_returns_to_the_composer_with_the_reason(tab):
    huge = "\n".join(["x" * 60] * 9000)
    with tab.page.expect_response("**/conversations/") as answer:
        tab.composer.evaluate(
            "(field, text) => { field.value = text; field.dispatchEvent(new Event('input')) }", huge
        )
        tab.composer.press("Enter")

    expect(tab.page.get_by_role("alert")).to_contain_text(answer.value.json()["message"])
    assert tab.composer.input_value() == huge
    expect(tab.messages).to_have_count(0)


def test_a_message_whose_answer_is_lost_is_sent_again_and_counts_once(tab, scripted):
    keys = []

    def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        response = route.fetch()
        route.abort() if len(keys) == 1 else route.fulfill(response=response)

    tab.page.route("**/conversations/", lose_the_first_answer)
    tab.ask("Only once")

    assert keys == [keys[0]] * 2
    expect(tab.messages).to_have_text(["Only once"])
    assert len(scripted.turn_requests) == 1


def test_someone_elses_conversation_is_not_found(tab, new_tab):
    tab.ask("Private")
    outsider = new_tab(MEMBER)
    outsider.page.goto(tab.page.url)

    expect(outsider.page.get_by_role("heading", name="Conversation not found")).to_be_visible()
