"""The Automations page, and an automation's message in the timeline."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible


def test_an_automation_is_made_run_changed_to_a_webhook_and_deleted(tab):
    page = tab.page
    dialog, main = page.get_by_role("dialog"), page.get_by_role("main")
    page.get_by_role("link", name="Automations").click()
    tab.button("New automation").click()
    dialog.get_by_label("Name").fill("<b>Digest</b>")
    dialog.get_by_label("Prompt").fill("Sum up the week.")
    dialog.get_by_label("When").select_option("Every week")
    dialog.get_by_label("Day").select_option("Friday")
    dialog.get_by_label("Time", exact=True).fill("16:30")
    dialog.get_by_label("Time zone").select_option("Asia/Tokyo")
    expect(dialog.get_by_role("status")).to_contain_text("Next: Fri")
    expect_accessible(page)
    tab.button("Save").click()
    expect(main).to_contain_text("Every Friday at 16:30 (Asia/Tokyo)")

    tab.button("Run now").click()
    page.get_by_role("list", name="History").get_by_role("link").click()
    expect(tab.timeline).to_contain_text("Automation “<b>Digest</b>”, for")
    page.go_back()
    page.get_by_role("link", name="All automations").click()
    main.get_by_role("link", name="<b>Digest</b>").click()
    tab.button("Edit").click()
    dialog.get_by_label("When").select_option("When a webhook arrives")
    tab.button("Save").click()
    expect(dialog).to_contain_text("whsec_")
    tab.button("Done").click()
    expect(main).to_contain_text("/webhook/")
    tab.button("Delete").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(main).to_contain_text("No automations yet")
