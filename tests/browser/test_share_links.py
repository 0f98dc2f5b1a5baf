"""Making a share link, reading it, and revoking it."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.test_accessibility import SCREENS, expect_accessible
from tests.scripted import call, script


def test_anyone_reads_a_public_snapshot_and_nothing_else_until_it_is_revoked(tab, new_tab):
    tab.api("PATCH", "site/policy/", public_shares=True)
    tab.ask(script({"calls": [call("glob", pattern="*.csv")]}, "There are **none**."))
    tab.button("Share").click()
    tab.page.get_by_label("Who can read it").select_option("anyone")
    tab.page.get_by_label("Include reasoning and tool output").check()
    tab.button("Make link").press("Enter")
    link = tab.page.get_by_role("link", name="Anyone with the link").get_attribute("href")
    expect_accessible(tab.page)

    reader, asked = new_tab(None, **SCREENS["dark phone"]), []
    reader.page.on("request", lambda request: asked.append(urlsplit(request.url).path))
    reader.page.on("websocket", lambda socket: asked.append(socket.url))
    reader.page.goto(link)
    expect(reader.replies.locator("strong")).to_have_text("none")
    reader.button("Looked for *.csv").click()
    expect(reader.page.locator(".tool-details")).to_contain_text("result")
    expect_accessible(reader.page)

    tab.button("Revoke").click()
    expect(tab.button("Revoke")).to_have_count(0)
    tab.api("PATCH", "site/policy/", public_shares=False)
    reader.page.evaluate("for (const name of ['online', 'focus']) dispatchEvent(new Event(name))")
    expect(reader.page.get_by_role("heading")).to_have_text("This link does not work")
    snapshot = f"/api/v1/shares/{link.removeprefix('/s/')}/snapshot/"
    assert {path for path in asked if not path.startswith("/static/")} == {link, snapshot}
    assert not reader.page.context.cookies()
