"""The Skills page, and skills in the composer."""

import re

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.skills.samples import skill_md, zipped


def test_a_skill_is_uploaded_edited_picked_and_sent(tab, scripted):
    page, chips = tab.page, tab.page.get_by_role("list", name="Skills")

    def upload(files):
        file = {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(files)}
        page.locator(".skill-actions input").set_input_files(file)

    tab.send("/skills")
    upload({"README.md": "Hello"})
    expect(page.get_by_role("alert")).to_contain_text("no SKILL.md")
    upload({"a/SKILL.md": skill_md("warm-greeting")})
    tab.pick("Menu of warm-greeting", "Edit")
    page.get_by_role("textbox", name="Instructions").fill("Wave first.")
    page.keyboard.press("Escape")
    expect_accessible(page)
    tab.button("Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden()

    tab.new_chat()
    tab.composer.fill("$gree")
    expect(page.get_by_role("option")).to_have_text([re.compile("/warm-greeting")])
    tab.composer.press("Enter")
    page.reload()
    expect(chips).to_have_text("warm-greeting")
    tab.ask("/small-site for Ada")
    expect(tab.messages).to_have_text(["for Ada"])
    expect(chips.get_by_role("listitem")).to_have_text(["warm-greeting", "small-site"])
    assert "Wave first." in str(scripted.turn_requests[-1].body)

    workspace = tab.api("GET", f"conversations/{tab.conversation_id}/")["workspace"]
    tab.api("PATCH", f"workspaces/{workspace}/skills/warm-greeting/", enabled=False)
    tab.button("Edit and rerun").click()
    tab.button("Rerun").click()
    expect(page.get_by_role("alert")).to_contain_text("switched off")
    tab.button("Remove warm-greeting").click()
    tab.button("Rerun").click()
    expect(chips.last).to_have_text("small-site")
