"""Watching the agent's browser, and taking it over."""

import re

import pytest
from playwright.sync_api import expect

from tests.agents import test_subagents as delegating
from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import expect_accessible
from tests.browser.test_tasks import bash, panel_of, start
from tests.sandboxes.pages import SERVE, SITE
from tests.scripted import call, script

# Only the Notes page is blue.
SHOWS_BLUE = """() => {
  const canvas = document.querySelector(".desktop-screen canvas");
  const [red, , blue] = canvas?.getContext("2d").getImageData(640, 850, 1, 1).data ?? [];
  return red < 30 && blue > 220;
}"""


def browse(action, **arguments):
    return {"calls": [call("browser", action=action, **arguments)]}


def last_result(tab):
    entries = tab.api("GET", f"conversations/{tab.conversation_id}/")["entries"]
    return [entry for entry in entries if entry["kind"] == "tool"][-1]["blocks"][1]["text"]


@pytest.mark.slow
def test_the_view_follows_the_agent_and_a_person_takes_over_types_and_hands_back(new_tab):
    tab = start(new_tab(), open=True)
    panel = panel_of(tab)
    files = {"calls": [call("write", path=name, content=SITE[name]) for name in SITE]}
    tab.ask(script(files, bash(SERVE), "Served."))
    tab.send(script(browse("open", url="localhost:8000"), "Opened."))
    expect(panel.get_by_role("button", name="Browser", exact=True)).to_have_attribute(
        "aria-current", "true"
    )
    expect(panel).to_contain_text(re.compile("the browser|Shop"))
    assert "not running" not in panel.inner_text()
    expect(tab.footers).to_have_count(2, timeout=60_000)
    expect(panel).to_contain_text("Shop http://localhost:8000/")
    tab.ask(script(browse("click", ref=1), "Clicked."))
    expect(tab.timeline.get_by_role("button", name='Clicked link "Notes"')).to_be_visible()
    expect(panel).to_contain_text("Notes http://localhost:8000/notes.html")
    tab.page.wait_for_function(SHOWS_BLUE)

    other = new_tab(MEMBER).open(tab.page.url)
    other.page.locator(".panel-button").click()
    other.button("Desktop").click()
    other.page.wait_for_function(SHOWS_BLUE)
    tab.button("Take over").press("Enter")
    screen = panel.get_by_role("application")
    expect(screen).to_be_focused()
    expect(other.button("Take over")).to_be_disabled()
    screen.click()
    tab.page.keyboard.type("Hi ")
    tab.page.keyboard.press("Shift+Escape")
    tab.page.keyboard.insert_text("Zoë 报告")
    tab.page.keyboard.press("Enter")
    expect(panel).to_contain_text("Notes: Hi Zoë 报告")
    tab.page.reload()
    tab.button("Backspace").click()
    expect(panel).to_contain_text("Notes: Hi Zoë 报 http")
    expect_accessible(tab.page)
    tab.ask(script(browse("press", text="x"), "Refused."))
    assert "has taken over the browser, so nothing was done" in last_result(tab)

    tab.button("Hand back").click()
    expect(panel).to_contain_text("The agent has control")
    tab.ask(script(browse("press", text="!"), "Pressed."))
    assert '"Note" = "Hi Zoë 报!"' in last_result(tab)

    tab.button("Take over").click()
    expect(other.button("Take over")).to_be_disabled()
    tab.button("Close panel").click()
    expect(other.button("Take over")).to_be_enabled()
    tab.ask(script(browse("close_tab"), "Closed."))
    assert "Page: Shop" in last_result(tab)
    expect(panel).to_have_count(0)


@pytest.mark.slow
def test_a_subagents_first_action_brings_up_the_browser(new_tab):
    tab = start(new_tab())
    steps = bash(SERVE), browse("open", url="localhost:8000"), {"fail": "hang"}
    job = delegating.job("Visitor", *steps)
    tab.send(delegating.script({"calls": [job]}))
    browser = panel_of(tab).get_by_role("button", name="Browser", exact=True)
    expect(browser).to_have_attribute("aria-current", "true")
