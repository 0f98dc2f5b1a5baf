"""From a site with no model to a real model's streamed reply, all in Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.browser.conftest import sign_in
from tests.browser.tab import Tab
from tests.factories import PASSWORD
from tests.real_model import smollm
from tests.real_model.site import EMAIL, LLAMA, Site
from tests.stack import Stack

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
PATIENCE = 500_000  # Milliseconds. The first run on a machine downloads llama.cpp.
RECORD_DRAFTS = """() => {
    window.drafts = new Set();
    new MutationObserver(() => {
        const text = document.querySelector('[data-kind="reply"]')?.textContent;
        if (text) drafts.add(text);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


@pytest.fixture
def tab():
    with Stack(**LLAMA, OPENAI_API_KEY="sk-made-up") as stack, sync_playwright() as playwright:
        Site(stack)
        page = chromium.launch(playwright).new_page()
        page.goto(stack.url)
        sign_in(page, EMAIL, PASSWORD)
        yield Tab(page)


def test_the_first_run_leads_to_a_streamed_reply(tab):
    page = tab.page
    expect(page.get_by_role("heading", name="Add your first model")).to_be_visible()
    expect(page.get_by_role("button", name="Key found")).to_contain_text("OpenAI")
    page.get_by_role("button", name="Use another model").click()
    page.get_by_label("Repo or path").fill(str(smollm.folder()))
    tab.button("Run").click()
    page.get_by_role("link", name="Start chatting").click(timeout=PATIENCE)

    page.evaluate(RECORD_DRAFTS)
    tab.send("What is the capital of France?")
    expect(tab.footers).to_have_count(1, timeout=PATIENCE)
    expect(tab.replies).to_contain_text("Paris")
    assert page.evaluate("drafts.size") > 1
