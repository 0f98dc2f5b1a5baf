"""The palette of slash commands."""

import re

from playwright.sync_api import expect

from tests.browser.test_accessibility import SCREENS, expect_accessible


def test_names_rank_before_keywords_and_other_text_is_a_message(new_tab):
    tab = new_tab(**SCREENS["dark phone"]).open()
    options = tab.page.get_by_role("option")
    tab.send("/stop")
    expect(tab.page.get_by_role("alert")).to_contain_text("only during a turn")
    tab.composer.fill("")
    expect(tab.page.get_by_role("alert")).to_be_hidden()
    tab.ask("/ help")
    tab.composer.fill("$re")
    expect(options).to_have_text([re.compile(name) for name in ("/rename", "/effort", "/clear")])
    tab.composer.press("ArrowUp")
    expect(tab.page.get_by_role("option", selected=True)).to_contain_text("/clear")
    expect_accessible(tab.page)

    tab.composer.press("Escape")
    expect(options).to_have_count(0)
    tab.composer.press("Enter")
    tab.send("/new ideas, please")
    expect(tab.messages).to_have_text(["/ help", "$re", "/new ideas, please"])


def test_commands_act_by_keyboard_and_make_no_bubble(tab):
    keyboard = tab.page.keyboard
    tab.ask("Hello")
    tab.send("/eff")
    expect(tab.page.get_by_role("menuitemradio", name="Medium")).to_be_focused()
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(tab.button("Effort: High")).to_be_visible()

    for command, opened in {
        "/model": tab.page.get_by_role("menu", name="Model"),
        "/help": tab.page.get_by_role("dialog").get_by_text("/compact"),
        "/share": tab.page.get_by_role("dialog"),
        "/rename": tab.page.get_by_role("textbox", name="Title"),
    }.items():
        expect(tab.composer).to_be_focused()
        tab.send(command)
        expect(opened).to_be_visible()
        keyboard.press("Escape")
        expect(opened).to_be_hidden()

    keyboard.type("/ren")
    keyboard.press("Tab")
    keyboard.type("Plans\n")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Plans")
    expect(tab.messages).to_have_text(["Hello"])
    tab.send("/new")
    expect(tab.page).to_have_url(re.compile("/w/"))
