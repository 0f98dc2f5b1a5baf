"""How summaries and clears show on the timeline."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.scripted import script


def summarise(tab, scripted, step):
    tab.ask(script("An **early** answer, with `code`."))
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Scripted title")
    scripted.respond = lambda body: None if body.get("tools") else step
    tab.send("/compact the goal")


def test_a_summary_and_a_clear_are_dividers_that_dim_what_is_above(tab, scripted):
    dimmed = tab.page.locator("[data-dimmed] .bubble")
    summarise(tab, scripted, {"text": ["The goal ", "is a report."], "gate": "half"})
    expect(tab.timeline.get_by_text("Summarising conversation")).to_be_visible()
    expect(dimmed).to_have_count(0)

    scripted.open_gate("half")
    tab.button("Context summarised").press("Enter")
    expect(tab.timeline.get_by_text("The goal is a report.")).to_be_visible()
    tab.ask("Next")
    expect(dimmed).to_have_count(1)
    expect_accessible(tab.page)

    tab.send("/clear ")
    expect(tab.timeline.get_by_text("New conversation from here")).to_be_visible()
    expect(dimmed).to_have_count(2)
    expect(tab.messages).to_have_count(2)
    expect(tab.footers).to_have_count(2)
    expect_accessible(tab.page)


def test_a_failed_summary_says_so_and_dims_nothing(tab, scripted):
    summarise(tab, scripted, {"fail": "quota"})

    expect(tab.timeline.get_by_text("Summary failed")).to_be_visible()
    expect(tab.footers.last.get_by_role("button", name="Failed")).to_be_visible()
    expect(tab.page.locator("[data-dimmed]")).to_have_count(0)
