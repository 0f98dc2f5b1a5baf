"""Setting search and images up, then an answer with sources and a generated image."""

import pytest
from playwright.sync_api import expect

from tests.agents.web.outside import KEY, Outside
from tests.browser.test_accessibility import expect_accessible
from tests.scripted import call, script


@pytest.fixture
def outside(tab):
    with Outside().running() as server:
        allowed = tab.api("POST", "site/private-hosts/", host=server.host)
        yield server
    for path in ("services/search", "services/images", f"private-hosts/{allowed['id']}"):
        tab.api("DELETE", f"site/{path}/")


def test_an_answer_has_sources_that_open_and_an_image_shows(tab, outside):
    page = tab.page
    page.goto("/settings/services")
    for name, fields, result in [
        ("Web search", {"Address": f"{outside.url}/searxng"}, "SearXNG works."),
        ("Image generation", {"API key": KEY, "Address": f"{outside.url}/v1"}, "made an image"),
    ]:
        section = page.get_by_role("region", name=name)
        section.get_by_role("button", name="Set up").press("Enter")
        for label, value in fields.items():
            page.get_by_label(label, exact=True).fill(value)
        page.keyboard.press("Enter")
        if name != "Web search":
            section.get_by_role("button", name="Test").click()
        expect(section.get_by_role("status").filter(has_text=result)).to_be_visible()
    expect_accessible(page)

    calls = [
        call("web_search", query="why tides"),
        call("generate_image", title="Harbour", prompt="A harbour", shape="landscape"),
    ]
    tab.open().ask(script({"calls": calls}, f"[The Moon]({outside.page('tides')}) pulls."))
    expect(page.get_by_alt_text("Generated image: Harbour")).to_have_js_property(
        "naturalWidth", 1536
    )
    tab.button("Searched the web why tides").click()
    expect(page.get_by_role("list", name="Results").get_by_role("link")).to_have_count(3)
    expect_accessible(page)
    with page.context.expect_page() as opened:
        page.get_by_role("list", name="Sources").get_by_role("link").press("Enter")
    expect(opened.value).to_have_title("How tides work")
    assert opened.value.evaluate("[opener, document.referrer]") == [None, ""]
