"""The sidebar: its groups, workspaces and the account menu."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER, OTHER_WORKSPACE, WORKSPACE


def test_a_conversation_ages_through_the_groups_in_the_readers_time_zone(new_tab, scripted):
    scripted.side_text = "Ageing"
    tab = new_tab(timezone_id="Etc/GMT-14").open()
    tab.ask("Hello")
    midnight = (datetime.now(UTC) + timedelta(hours=14)).replace(hour=0, minute=0)
    midnight -= timedelta(hours=14)

    later = {"Today": (0, 23.9), "Yesterday": (1, 0.1), "Last 7 days": (7, 1), "Earlier": (8, 1)}
    for group, (days, hours) in later.items():
        tab.page.clock.set_fixed_time(midnight + timedelta(days=days, hours=hours))
        tab.page.reload()
        expect(tab.sidebar.get_by_role("region", name=group)).to_contain_text("Ageing")


def test_the_list_follows_other_tabs_in_either_order(tab, new_tab, scripted):
    watcher = new_tab().open()
    top = watcher.sidebar.get_by_role("region", name="Today").get_by_role("link").first
    for title in ("Older", "Newer"):
        scripted.side_text = title
        tab.new_chat()
        tab.ask("Hello")
        expect(top).to_have_text(title)

    tab.sidebar.get_by_role("link", name="Older").click()
    tab.ask("Again")
    expect(top).to_have_text("Older")
    watcher.pick("Sort conversations", "Creation")
    expect(top).to_have_text("Newer")


def test_each_workspace_has_its_own_list_and_permission_cap(tab):
    tab.ask("Hello")
    tab.pick(re.compile(f"^{WORKSPACE}$"), OTHER_WORKSPACE)
    expect(tab.sidebar).to_contain_text("Your conversations will appear here.")

    with tab.settings("General") as page:
        page.get_by_label("Permission cap").select_option("Read only")
    tab.button("Permissions: Read only").click()
    expect(tab.page.get_by_role("menuitemradio")).to_have_count(1)


def test_theme_and_show_tokens_are_remembered(new_tab):
    tab = new_tab(MEMBER).open()
    tab.ask("Hello")
    expect(tab.footers).to_contain_text("tokens")
    with tab.settings("Profile") as page:
        expect(page.get_by_role("navigation")).not_to_contain_text("Models")
        page.get_by_label("Theme").select_option("Dark")
        with tab.page.expect_response("**/me/"):
            page.get_by_role("switch", name="Show tokens").click()

    tab.page.reload()
    expect(tab.footers).to_have_text("just now")
    expect(tab.page.locator("html")).to_have_css("color-scheme", "dark")
    tab.page.get_by_role("button", name="Account:").click()
    expect(tab.page.get_by_role("menu")).not_to_contain_text("Django admin")


def test_on_a_phone_it_slides_over_the_chat(new_tab):
    tab = new_tab(viewport={"width": 375, "height": 700}).open()
    closers = [lambda: tab.page.keyboard.press("Escape"), lambda: tab.page.mouse.click(360, 300)]
    for close in [*closers, tab.new_chat]:
        expect(tab.sidebar).to_be_hidden()
        tab.button("Open sidebar").click()
        expect(tab.sidebar).to_be_in_viewport(ratio=1)
        close()
    expect(tab.sidebar).to_be_hidden()
