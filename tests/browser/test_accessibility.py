"""Every screen works by keyboard, at 375 px, and with no serious axe-core finding."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.scripted import call, script

AXE = settings.ROOT / "web" / "node_modules" / "axe-core" / "axe.min.js"
SCREENS = {
    "light desktop": {"color_scheme": "light"},
    "dark phone": {"color_scheme": "dark", "viewport": {"width": 375, "height": 700}},
}
REPLY = "# Plan\n\n[Link](/x), `code`\n\n| A |\n|-|\n| 1 |\n\n```js\nlet a = f('b', 1) // c\n```"


def expect_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    findings = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    serious = [each for each in findings if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], node["html"]) for each in serious for node in each["nodes"]]
    too_wide = """[...document.querySelectorAll("html, .main, .scroller, .composer-bar")]
        .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)"""
    assert not page.evaluate(too_wide)


@pytest.mark.parametrize("screen", SCREENS)
def test_no_screen_has_a_serious_finding(new_tab, screen):
    visitor = new_tab(None, **SCREENS[screen])
    visitor.page.goto("/")
    expect_accessible(visitor.page)

    tab = new_tab(**SCREENS[screen]).open()
    tab.page.get_by_role("button", name="Permissions:").click()
    expect_accessible(tab.page)
    tab.page.keyboard.press("Escape")

    write = call("write", path="a.txt", content="text\n")
    tab.send(script({"think": "Hm.", "text": REPLY, "calls": [write]}, {"fail": "quota"}))
    expect(tab.button("Approve")).to_be_visible()
    expect(tab.page.locator(".hljs-string")).to_be_visible()
    tab.send("Later")
    expect_accessible(tab.page)

    tab.button("Approve").click()
    tab.button("Wrote a.txt").click()
    tab.button("Failed").click()
    expect_accessible(tab.page)


def test_a_menu_works_by_keyboard(tab):
    tab.button("Permissions: Ask").focus()
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_role("menuitemradio", name="Ask Every")).to_be_focused()
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Enter")

    expect(tab.button("Permissions: Auto")).to_be_focused()
