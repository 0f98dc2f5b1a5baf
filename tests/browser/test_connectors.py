"""Adding a connector, signing in to it, and approving its use."""

import pytest
from playwright.sync_api import expect

from tests.agents.connectors.servers import Accounts, McpServer
from tests.scripted import call, script


@pytest.fixture
def server(tab):
    started = McpServer(accounts=Accounts())
    host = tab.api("POST", "site/private-hosts/", host=f"127.0.0.1:{started.port}")
    yield started
    started.stop()
    tab.api("DELETE", f"site/private-hosts/{host['id']}/")


def test_a_person_signs_in_to_a_connector_and_approves_its_use(tab, server):
    page = tab.page
    server.accounts.signing_in = "the admin"
    tab.send("/mcp")
    tab.button("Add connector").click()
    page.get_by_label("Name").fill("Team Wiki")
    page.get_by_label("Address").fill(server.url)
    page.get_by_label("Credential").select_option("oauth")
    tab.button("Add").click()
    tab.button("Connect Team Wiki").click()
    page.get_by_role("button", name="3 tools").click()
    expect(page.get_by_role("list", name="Tools of Team Wiki")).to_contain_text("lookRead-only")

    tab.new_chat()
    change = call("call_connector", tool="Team-Wiki__change", arguments={"say": "hello"})
    tab.send(script({"calls": [change]}))
    card = page.get_by_role("group", name="Approval: Use Team Wiki")
    expect(card.get_by_role("definition")).to_have_text("hello")
    tab.button("Approve").click()
    page.get_by_role("button", name="Used Team Wiki change").click()
    expect(tab.timeline).to_contain_text("change the admin hello")

    page.goto("/settings/connectors")
    tab.pick("Actions for Team Wiki", "Remove")
    tab.button("Remove").click()
    expect(page.get_by_text("No connectors yet")).to_be_visible()
