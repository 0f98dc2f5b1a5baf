"""Opening a conversation to the workspace, and making it private again."""

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER, WORKSPACE
from tests.browser.test_accessibility import expect_accessible


def test_members_read_and_send_only_while_it_is_open(new_tab):
    creator, member = new_tab(MEMBER).open(), new_tab().open()
    if not member.button(WORKSPACE).is_visible():
        member.pick(WORKSPACE, WORKSPACE)
    creator.ask("Mine")
    row = member.sidebar.locator(f'[href="/c/{creator.conversation_id}"]')
    expect(creator.page.locator(".author")).to_have_count(0)

    creator.button("Share").press("Enter")
    expect(creator.page.get_by_role("dialog")).to_contain_text("all of its history and files")
    expect_accessible(creator.page)
    creator.button("Open to workspace").press("Enter")
    expect(row.get_by_label("Open to the workspace")).to_be_visible()
    row.click()
    expect(member.footers).to_have_count(1)
    expect(member.button("Edit and rerun")).to_have_count(0)
    member.ask("Ours")
    expect(creator.page.locator(".author")).to_have_text(["browser-member", "browser-admin"])
    member.button("Shared").click()
    expect(member.page.get_by_role("dialog")).to_contain_text("Only its creator")
    expect(member.button("Make private")).to_have_count(0)
    expect_accessible(member.page)

    creator.button("Make private").click()
    expect(member.page.get_by_text("Conversation not found")).to_be_visible()
    expect(row).to_have_count(0)
    expect(creator.sidebar.locator("[aria-current]")).to_be_visible()

    creator.button("Open to workspace").click()
    expect(member.messages).to_have_text(["Mine", "Ours"])
    creator.button("Make private").click()
    expect(row).to_have_count(0)
