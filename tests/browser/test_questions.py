"""The card on which the agent asks questions."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import SCREENS, expect_accessible
from tests.scripted import call, script

QUESTIONS = [
    {"question": "Which database?", "header": "Database", "options": ["PostgreSQL", "SQLite"]},
    {
        "question": "Which checks?",
        "header": "Checks",
        "options": ["Lint", "Types"],
        "multiple": True,
    },
]
ASK = {"calls": [call("ask", questions=QUESTIONS)]}


def test_questions_are_answered_by_keyboard_on_a_phone(new_tab, scripted):
    tab = new_tab(**SCREENS["dark phone"]).open()
    page, keyboard = tab.page, tab.page.keyboard
    tab.send(script(ASK, "Thanks."))
    page.get_by_role("tab", name="Database").press("End")
    expect(tab.button("Submit")).to_be_disabled()

    for key in ("Home", "Tab", "ArrowDown", "Enter"):
        keyboard.press(key)
    expect(page.get_by_role("checkbox", name="Lint")).to_be_focused()
    for key in ("Space", "Tab", "Space", "Tab", "Tab"):
        keyboard.press(key)
    keyboard.type("Spelling")
    expect_accessible(page)
    keyboard.press("Enter")
    keyboard.type("Keep it small")
    expect_accessible(page)
    keyboard.press("Enter")

    expect(tab.replies).to_have_text(["Thanks."])
    answers = ["SQLite", "Lint; Types; Spelling", "Keep it small"]
    expect(page.locator(".answers dd")).to_have_text(answers)
    told = scripted.turn_requests[-1].body["messages"][-1]["content"]
    assert all(answer in told for answer in answers)
    expect_accessible(page)


def test_what_was_typed_outlasts_updates_and_a_switch_until_the_card_is_dismissed(tab):
    tab.send(script(ASK, "I will guess."))
    own = tab.page.get_by_label("Your own answer")
    tab.page.get_by_role("radio", name="SQLite").check()
    own.fill("DuckDB")
    own.press("Escape")
    address = f"/c/{tab.conversation_id}"
    row = tab.sidebar.locator(f'[href="{address}"]')
    expect(row).to_contain_text("Your turn")
    expect_accessible(tab.page)

    tab.pick("Permissions:", "Auto")
    tab.new_chat()
    row.click()
    expect(own).to_have_value("DuckDB")
    expect(tab.page.get_by_role("radio", name="Other")).to_be_checked()

    tab.button("Dismiss").click()
    expect(tab.replies).to_have_text(["I will guess."])
    expect(tab.page.locator(".answers dd")).to_have_text(["Dismissed without an answer."])
    expect(row).not_to_contain_text("Your turn")


def test_guidance_says_whether_it_reached_the_agent(tab):
    marks = tab.page.locator(".delivery")
    for turn, ending in enumerate(("Dismiss", "Stop"), 1):
        tab.send(script(ASK))
        expect(tab.button("Dismiss")).to_be_visible()
        tab.composer.fill("Mind the tests")
        tab.button("Send as guidance").click()
        expect(tab.row("Mind the tests")).to_contain_text("Guidance")
        tab.button(ending).click()
        expect(tab.footers).to_have_count(turn)

    expect(marks).to_have_text(["Steered", "Cancelled: the agent never saw this"])
    expect_accessible(tab.page)
