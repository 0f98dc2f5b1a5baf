"""Settings, Import, and the export items of a conversation's menu."""

import json

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import expect_accessible
from tests.transfer.samples import chatgpt, node, zipped


def test_an_export_is_imported_read_and_exported_again(new_tab):
    asked = node("root", "user", "Read this", attachments=[{"name": "menu.pdf"}])
    chat = chatgpt("Brought along", q=asked, a=node("q", "assistant", "Soup first."))
    data = zipped({"conversations.json": [chat, chatgpt("Hollow")]})
    tab = new_tab(MEMBER)
    page = tab.page
    page.goto("/settings/import")
    with page.expect_file_chooser() as chooser:
        tab.button("Choose a file").press("Enter")
    chooser.value.set_files({"name": "export.zip", "mimeType": "application/zip", "buffer": data})
    report = page.get_by_role("region", name="Recent imports")
    expect(report).to_contain_text("1 conversation added · 1 could not be read")
    expect(report).to_contain_text("HollowIt has no messages.")
    expect_accessible(page)

    tab.sidebar.get_by_role("link", name="Brought along").click()
    expect(tab.replies).to_have_text(["Soup first."])
    expect(tab.timeline).to_contain_text("Not imported: menu.pdf")
    with page.expect_download() as download:
        tab.pick("Conversation menu", "Export as JSON")
    assert download.value.suggested_filename == "Brought along.json"
    assert json.loads(download.value.path().read_text())["entries"][0]["files"] == ["menu.pdf"]
