"""From a reply to its run's waterfall."""

import json

from playwright.sync_api import expect

from tests.scripted import call, script


def test_a_run_id_from_the_info_chip_opens_its_waterfall(new_tab, scripted):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open()
    page = tab.page
    tab.ask(script({"calls": [call("glob", pattern="*.csv")]}, "There are none."))
    tab.button("Info").click()
    tab.button("Copy run id").click()
    run = page.wait_for_function("navigator.clipboard.readText()").json_value()

    page.goto("/admin/")
    page.get_by_role("link", name="Runs", exact=True).click()
    page.locator("#searchbar").press("Control+V")
    page.locator("#searchbar").press("Enter")

    expect(page.locator(".run-id")).to_have_text(run)
    waterfall = page.get_by_role("region", name="Waterfall")
    expect(waterfall.locator(".span.tool")).to_contain_text("*.csv")
    waterfall.get_by_text("There are none.").click()
    waterfall.get_by_text("Request as sent").click()
    assert json.loads(page.locator(".request pre").inner_text()) == scripted.turn_requests[-1].body
