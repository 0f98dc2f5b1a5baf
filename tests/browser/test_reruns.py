"""Editing the last message, and reading its earlier versions."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.scripted import call, script


def test_the_last_message_is_rerun_and_the_old_answer_stays_readable(tab, scripted):
    tab.ask("First")
    tab.ask(script("The old answer."))
    edit, field = tab.button("Edit and rerun"), tab.page.get_by_label("Edited text")
    edit.press("Enter")
    expect(field).to_be_focused()
    expect_accessible(tab.page)
    field.press("Escape")
    expect(edit).to_be_focused()

    edit.press("Enter")
    field.fill("/clear")
    field.press("Enter")
    expect(tab.timeline.get_by_role("alert")).to_have_text("Send /clear as a new message instead.")
    field.fill(script("The new answer."))
    field.press("Enter")

    expect(tab.replies).to_have_text(["ok", "The new answer."])
    assert "old answer" not in str(scripted.turn_requests[-1].body)
    tab.button("Earlier version").press("Enter")
    expect(tab.replies).to_have_text(["ok", "The old answer.", "The new answer."])
    expect(tab.button("Continue in a new task")).to_have_count(2)
    expect_accessible(tab.page)


def test_an_earlier_version_longer_than_a_page_is_one_fold(tab):
    calls = [call("reread", contains=f"word {number}") for number in range(55)]
    tab.send(script({"calls": calls}, "The old answer."))
    tab.button("Edit and rerun").click()
    tab.page.get_by_label("Edited text").fill("Something shorter")
    tab.button("Rerun").click()
    expect(tab.replies).to_have_text(["ok"])

    tab.page.reload()
    tab.button("Earlier version").click()

    expect(tab.page.get_by_role("button", name="Reread history")).to_have_count(55)
    expect(tab.messages).to_have_count(2)
    expect(tab.button("Earlier version")).to_have_count(1)
