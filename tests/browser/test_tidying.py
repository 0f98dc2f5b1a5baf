"""Archiving, restoring, deleting and purging from the web app."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import expect_accessible


def test_a_project_is_tidied_away(new_tab):
    tab = new_tab(MEMBER).open()
    page, dialog = tab.page, tab.page.get_by_role("dialog")
    place = {"workspace": tab.api("GET", "workspaces/")["results"][0]["id"]}
    project = place["project"] = tab.api("POST", "projects/", name="Attic", **place)["id"]
    older, newer, busy = (
        tab.api("POST", "conversations/", title=title, **place)["id"]
        for title in ("Older", "Newer", "Busy")
    )
    tab.open(f"/c/{busy}").start_turn()
    tab.queue("Later")
    tab.pick("Conversation menu", "Delete")
    expect(dialog).to_contain_text("This stops 1 running turn and 1 message in Up next.")
    expect_accessible(page)
    dialog.get_by_role("button", name="Delete").press("Enter")
    expect(page).to_have_url(re.compile(newer))
    expect(tab.sidebar.locator(f'[href="/c/{busy}"]')).to_have_count(0)

    tab.pick("Conversation menu", "Archive")
    expect(tab.composer).to_have_count(0)
    expect(tab.sidebar.locator(f'[href="/c/{newer}"]')).to_have_count(0)
    tab.button("Restore").press("Enter")
    expect(tab.composer).to_be_focused()

    attic = tab.sidebar.get_by_role("link", name="Attic")
    attic.click(button="right")
    page.get_by_role("menuitem", name="Archive all").click()
    dialog.get_by_role("button", name="Archive").click()
    expect(page.get_by_text("Archived 2 conversations.")).to_be_visible()
    page.goto("/settings/archived")
    page.get_by_label("Project", exact=True).select_option(project)
    rows = page.locator(".archived-list li")
    rows.filter(has_text="Older").get_by_role("button", name="Restore").click()
    expect(rows).to_have_count(1)
    expect_accessible(page)
    tab.button("Delete all for good").click()
    tab.button("Delete all").click()
    expect(page.get_by_text("Nothing archived in this project")).to_be_visible()

    elsewhere = new_tab(MEMBER).open().sidebar.get_by_role("link", name="Attic")
    expect(elsewhere).to_be_visible()
    tab.open(f"/c/{older}")
    attic.click(button="right")
    page.get_by_role("menuitem", name="Remove project").click()
    expect(dialog).to_contain_text("Attic and its 1 conversation will be gone")
    tab.button("Remove").click()
    expect(page).to_have_url(re.compile("/w/"))
    expect(attic).to_have_count(0)
    expect(elsewhere).to_have_count(0)
