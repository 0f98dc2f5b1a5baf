"""The Memory page, what the timeline says of memories, and the warning before opening."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.scripted import call, script


def test_a_memory_is_added_recalled_withheld_on_opening_edited_and_deleted(tab):
    page = tab.page
    dialog, rows = page.get_by_role("dialog"), page.get_by_role("list", name="Memories")
    with tab.settings("Memory"):
        tab.button("New memory").click()
        page.get_by_label("What to remember").fill("x" * 1200)
        expect(dialog).to_contain_text("200 over the limit")
        page.get_by_label("What to remember").fill("The <b>zeppelin</b> leaves at noon")
        tab.button("Save").click()
        expect(rows).to_contain_text("The <b>zeppelin</b> leaves at noonPersonal")
        expect_accessible(page)

    tab.ask("Zeppelin? " + script({"calls": [call("remember", text="Quokkas nap")]}, "Done."))
    expect(tab.button("Remembered Quokkas nap")).to_be_visible()
    tab.button("Recalled a memory").click()
    expect(tab.timeline).to_contain_text("leaves at noon")
    tab.button("Share").click()
    expect(dialog).to_contain_text("drew on your private memories")
    tab.button("Open to workspace").click()
    expect(tab.button("Recalled a memory")).to_have_count(0)
    tab.button("Close").click()

    with tab.settings("Memory") as main:
        page.get_by_role("button", name="Edit “Quokkas").click()
        page.get_by_label("Scope").select_option("Workspace")
        tab.button("Save").click()
        expect(rows).to_contain_text("Workspace · The agent, for")
        for start in ("Quokkas", "The <b>"):
            page.get_by_role("button", name=f"Delete “{start}").click()
            tab.button("Delete").click()
        expect(main).to_contain_text("No memories yet")
