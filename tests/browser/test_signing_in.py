"""Getting in and out, from the first admin's link onwards."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER, PASSWORD, sign_in
from tests.browser.tab import Tab
from tests.services import wait_until
from tests.stack import Stack


def test_the_first_admin_is_led_to_add_a_model_and_others_to_ask(browser):
    with Stack() as fresh, browser.new_context(base_url=fresh.url) as context:
        link = wait_until(lambda: re.search(r"http\S+/welcome/\S+", fresh.terminal()))[0]
        page = context.new_page()
        page.goto(link)
        answers = {"name": "Admin", "Email": "admin@example.com", "Password": PASSWORD}
        for label, answer in (answers | {"Company": "Acme"}).items():
            page.get_by_label(label).fill(answer)
        page.get_by_role("button", name="Create account").click()
        expect(page).to_have_url("/settings/models")

        page.close()
        context.clear_cookies()
        page = context.new_page()
        page.goto(link)
        expect(page.get_by_role("heading")).to_have_text("This link no longer works")
        fresh.manage("adduser", MEMBER, "--password", PASSWORD)
        page.get_by_role("link", name="Sign in").click()
        sign_in(page, MEMBER)
        expect(page.get_by_text("There is no model yet. Ask a site admin")).to_be_visible()


def test_signing_in_leads_back_and_signing_out_reaches_every_tab(new_tab):
    tab = new_tab(None)
    tab.page.goto("/settings/models")
    sign_in(tab.page, MEMBER, "not the password")
    expect(tab.page.get_by_role("alert")).to_contain_text("not correct")
    sign_in(tab.page, MEMBER)
    expect(tab.page).to_have_url("/settings/models")
    expect(tab.page.get_by_role("heading", name="Page not found")).to_be_visible()

    second = Tab(tab.page.context.new_page()).open()
    tab.pick("Account:", "Sign out")
    for each in (tab, second):
        expect(each.button("Sign in")).to_be_visible()
