"""A person is invited, makes a token and is removed, all within the app."""

from playwright.sync_api import expect

from tests.browser.conftest import PASSWORD, WORKSPACE
from tests.browser.test_accessibility import SCREENS, expect_accessible


def test_an_invited_person_joins_on_a_phone_and_is_removed(new_tab):
    admin, guest = new_tab(), new_tab(None, **SCREENS["dark phone"])
    admin.page.goto("/settings/members")
    admin.button("Invite").click()
    admin.page.get_by_role("textbox", name="Email").fill("guest@example.com")
    admin.page.keyboard.press("Enter")
    link = admin.page.get_by_role("dialog").locator("code").inner_text()
    admin.button("Done").click()
    expect(admin.button("Invite")).to_be_focused()
    expect(admin.button("Revoke guest@example.com")).to_be_visible()
    expect_accessible(admin.page)

    guest.page.goto(link)
    guest.page.get_by_label("Your name").fill("Guest")
    guest.page.get_by_label("Password").fill(PASSWORD)
    guest.button("Create account").click()
    expect(guest.composer).to_be_visible()
    guest.page.goto("/settings")
    expect(guest.page.get_by_label("Time zone")).to_be_visible()
    expect_accessible(guest.page)
    guest.pick("Settings", "API tokens")
    guest.button("New token").click()
    guest.page.get_by_role("textbox", name="Name").fill("Script")
    guest.page.keyboard.press("Enter")
    expect(guest.page.get_by_role("dialog")).to_contain_text("cpx_")
    guest.button("Done").click()
    guest.pick("Settings", "Workspaces")
    expect(guest.button(f"Leave {WORKSPACE}")).to_be_visible()

    admin.page.get_by_role("searchbox", name="Find a member").fill("guest")
    admin.pick("Guest: Member", "Admin")
    admin.pick("Guest: Admin", "Remove")
    admin.button("Remove").click()
    expect(admin.page.get_by_text("Nobody matches.")).to_be_visible()
    expect(guest.page.get_by_text("You are in no workspace.")).to_be_visible()
