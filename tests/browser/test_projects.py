"""Making a project, chatting in it, and moving a conversation."""

import re

from playwright.sync_api import expect

from tests.scripted import call, script


def create(tab, name, **fields):
    tab.sidebar.get_by_role("button", name="New project").click()
    expect(tab.page.get_by_label("Name", exact=True)).to_be_focused()
    tab.page.keyboard.insert_text(name)
    tab.page.get_by_text("Set-up script and secrets").click()
    for label, value in fields.items():
        if label.startswith("Variable name"):
            tab.button("Add variable").press("Enter")
            expect(tab.page.get_by_label(label)).to_be_focused()
        tab.page.get_by_role("dialog").get_by_label(label, exact=True).fill(value)
    tab.button("Create project").click()
    expect(tab.page).to_have_url(re.compile("/p/"))
    expect(tab.composer).to_be_focused()


def test_a_new_chat_stays_in_its_project_and_uses_its_set_up(tab, scripted):
    tab.ask(script("Elsewhere."))
    fields = {"Instructions": "Be terse.", "Set-up script": "echo ${#TOKEN} > length"}
    create(tab, "Pricing", **fields, **{"Variable name": "TOKEN", "Variable value": "12345678"})
    rows = tab.sidebar.locator(".conversation-list .row")
    expect(rows).to_have_count(0)
    tab.ask(script({"calls": [call("read", path="length")]}, "Eight."))
    system, *_, result = scripted.turn_requests[-1].body["messages"]
    assert ("Be terse." in system["content"], result["content"].endswith("8")) == (True, True)
    expect(rows).to_have_count(1)
    tab.new_chat()
    expect(tab.button("Project: Pricing")).to_be_visible()
    tab.page.reload()
    tab.button("All conversations").click()
    expect(rows.nth(1)).to_be_visible()


def test_a_failed_set_up_is_explained_and_can_be_corrected(tab):
    create(tab, "Broken", **{"Set-up script": "no-such-program"})
    tab.button("Details").click()
    expect(tab.page.get_by_label("Set-up log")).to_have_value(re.compile("command not found"))
    tab.page.get_by_label("Set-up script", exact=True).fill("true")
    tab.button("Save").click()
    expect(tab.page.get_by_text("The project's set-up script")).to_have_count(0)


def test_the_draft_follows_the_picker_and_a_conversation_moves_out(tab):
    create(tab, "Moving")
    tab.composer.fill(script("Done."))
    tab.pick("Project: Moving", "No project")
    tab.pick("Project: No project", "Moving")
    tab.composer.press("Enter")
    expect(tab.footers).to_have_count(1)
    crumb = tab.page.get_by_role("link", name="Project: Moving")
    expect(crumb).to_be_visible()
    tab.pick("Conversation menu", "No project")
    expect(tab.sidebar.locator(".conversation-list .row")).to_have_count(0)
    tab.page.reload()
    expect(tab.footers).to_have_count(1)
    expect(crumb).to_have_count(0)
