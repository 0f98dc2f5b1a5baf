"""Adding a webhook, and following a delivery through a real worker."""

import pytest
from playwright.sync_api import expect

from tests.automations.receiver import Receiver
from tests.browser.test_accessibility import expect_accessible
from tests.services import wait_until


@pytest.fixture
def receiver(tab):
    with Receiver() as started:
        host = tab.api("POST", "site/private-hosts/", host=started.host)
        yield started
        tab.api("DELETE", f"site/private-hosts/{host['id']}/")


def test_a_failed_test_is_redelivered_and_a_turn_is_told(tab, receiver):
    page, url = tab.page, f"http://{receiver.host}/hook"
    receiver.status = 500
    page.goto("/settings/webhooks")
    tab.button("Add webhook").click()
    page.get_by_label("Address").fill(url)
    tab.button("Add").click()
    webhook = {"url": url, "secret": page.get_by_text("whsec_").inner_text()}
    tab.button("Done").click()

    tab.pick("Actions for http", "Send a test")
    log = page.get_by_role("list", name="Deliveries")
    log.locator("summary", has_text="The receiver answered 500.").click()
    receiver.status = 204
    tab.button("Redeliver").click()
    expect(log).to_contain_text("Answered 204")
    expect_accessible(page)

    tab.open().send("Hello")
    wait_until(lambda: len(receiver.calls) == 3)
    told = [each["type"] for each in receiver.events(webhook)]
    assert told == ["webhook.test", "webhook.test", "run.completed"]

    page.goto("/settings/webhooks")
    tab.pick("Actions for http", "Remove")
    tab.button("Remove").click()
    expect(page.get_by_text("No webhooks yet")).to_be_visible()
