"""Settings, Network."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import SCREENS, expect_accessible


@pytest.mark.parametrize("screen", SCREENS)
def test_an_admin_changes_the_lists_and_a_member_only_reads_them(new_tab, screen):
    admin, member = new_tab(**SCREENS[screen]), new_tab(MEMBER)
    admin.page.goto("/settings/network")
    field = admin.page.get_by_role("textbox", name="Host to allow", exact=True)
    github = admin.page.get_by_role("switch", name="GitHub")

    with admin.page.expect_response("**/github/"):
        github.click()
    field.fill("not a host")
    field.press("Enter")
    expect(admin.page.get_by_role("alert")).to_contain_text("Give a host such as")
    field.fill("https://Docs.example.com/guide")
    field.press("Enter")
    expect(admin.button("Remove docs.example.com")).to_be_visible()
    expect(admin.page.get_by_role("region", name="Private hosts")).to_be_visible()
    expect_accessible(admin.page)

    member.page.goto("/settings/network")
    expect(member.page.get_by_text("docs.example.com")).to_be_visible()
    expect(member.page.get_by_role("switch", name="GitHub", checked=True)).to_be_disabled()
    expect(member.page.get_by_role("main").get_by_role("textbox")).to_have_count(0)

    with admin.page.expect_response("**/github/"):
        github.click()
    with admin.page.expect_response("**/allowed-hosts/*/"):
        admin.button("Remove docs.example.com").press("Enter")
    expect(field).to_be_focused()
    member.page.reload()
    expect(member.page.get_by_text("No hosts yet.")).to_be_visible()
