"""The row of icons, Agent activity, and a subagent's approval in the main conversation."""

from playwright.sync_api import expect

from tests.agents.test_subagents import job, script
from tests.browser.test_accessibility import expect_accessible
from tests.browser.test_tasks import panel_of, start
from tests.scripted import call


def test_a_person_watches_approves_and_stops_subagents(new_tab, scripted):
    tab = start(new_tab(), permissions="ask")
    writes = {"calls": [call("write", path="notes.md", content="Notes")]}
    jobs = [job("Writer", writes, "It is written"), job("Reader", {"words": 8, "gate": "half"})]
    tab.send(script({"calls": jobs}, "All done"))
    expect(tab.timeline).to_contain_text("Writer, a subagent, asks:")
    tab.button("Agent activity: 2 active").click()
    panel = panel_of(tab)
    expect(panel.get_by_role("button", name="Writer")).to_contain_text("Needs approval")
    tab.button("Approve").click()
    expect(panel.get_by_role("heading", name="Done 1")).to_be_visible()
    expect_accessible(tab.page)

    panel.get_by_role("button", name="Reader").click()
    expect(panel.locator(".markdown")).to_contain_text("w1")
    tab.button("Stop subagent").click()
    expect(panel).to_contain_text("Stopped by")
    expect(tab.timeline.locator(".markdown")).to_have_text("All done")
    expect(tab.timeline.get_by_role("button", name="Delegate to Reader")).to_contain_text("Stopped")
    tab.button("Back").click()
    expect(panel.get_by_role("heading", name="Stopped 1")).to_be_visible()
