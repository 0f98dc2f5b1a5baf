"""The Tasks page, and a conversation's status in its header."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible


def test_a_task_crosses_the_board(tab):
    page, dialog = tab.page, tab.page.get_by_role("dialog")

    def card(column):
        return page.locator(f"[data-column={column}]").get_by_role("link", name="Paint the shed")

    tab.sidebar.get_by_role("link", name="Tasks", exact=True).click()
    tab.button("New task").click()
    dialog.get_by_label("Title").fill("  ")
    expect(dialog.locator("input:invalid")).to_have_count(1)
    dialog.get_by_label("Title").fill("Paint the shed")
    page.keyboard.press("Enter")
    card("backlog").click()
    expect(page.get_by_text("This task is in Backlog.")).to_be_visible()
    task = tab.conversation_id
    tab.start_turn()
    tab.queue("Later")
    page.go_back()

    card("active").press("Shift+ArrowRight")
    expect(card("under_review")).to_be_focused()
    card("under_review").drag_to(page.locator("[data-column=completed]"))
    expect(dialog).to_have_accessible_name("Move to Completed?")
    expect(dialog).to_contain_text("Moving it to Completed deletes 1 message from Up next.")
    dialog.get_by_role("button", name="Move").press("Enter")
    expect(card("completed")).to_be_focused()
    expect_accessible(page)
    tab.api("PATCH", f"conversations/{task}/", status="backlog")
    card("backlog").click()

    page.get_by_role("button", name="Status: Backlog").click()
    page.get_by_role("menuitemradio", name="Completed").click()
    expect(tab.composer).to_have_count(0)
    tab.button("Reopen").press("Enter")
    expect(tab.composer).to_be_focused()
