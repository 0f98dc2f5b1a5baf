"""A site admin adds and tends models. Other tests share the site, so each puts it back."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import SCREENS, expect_accessible
from tests.scripted.server import KEY


class Settings:
    def __init__(self, tab):
        self.page, self.button = tab.page, tab.button
        self.alert = tab.page.get_by_role("alert")
        self.dialog = tab.page.get_by_role("dialog")
        self.page.goto("/settings/models")
        self.providers_before = {provider["id"] for provider in self.providers()}

    def call(self, method, path, body=None):
        csrf = next(c["value"] for c in self.page.context.cookies() if c["name"] == "csrftoken")
        options = {"method": method, "data": body, "headers": {"X-CSRFToken": csrf}}
        response = self.page.request.fetch(f"/api/v1/site/{path}", **options)
        assert response.ok, response.text()
        return response.json() if response.text() else None

    def providers(self):
        return self.call("GET", "providers/")["results"]

    def new_providers(self):
        return [each for each in self.providers() if each["id"] not in self.providers_before]

    def add_spare(self, server, key=KEY):
        body = {"preset": "other", "name": "Spare", "base_url": server.url, "api_key": key}
        provider = self.call("POST", "providers/", body)["id"]
        self.call("POST", "models/", {"provider": provider, "name": "spare", "window": 8000})
        return provider

    def connect(self, address, key):
        self.page.get_by_label("Address").fill(address)
        self.page.get_by_label("API key").fill(key)
        self.page.keyboard.press("Enter")

    def act(self, name, action):
        self.button(f"Actions for {name}").click()
        self.page.get_by_role("menuitem", name=action).click()

    def row(self, text):
        return self.page.get_by_role("list", name="Models").locator("li", has_text=text)


@pytest.fixture
def spare(scripted):
    scripted.models = ["spare", "spare-too"]
    scripted.respond = lambda body: "Hello from the spare."
    return scripted


@pytest.fixture
def settings(new_tab, request):
    opened = Settings(new_tab(**SCREENS[getattr(request, "param", "light desktop")]))
    yield opened
    for provider in opened.new_providers():
        opened.call("DELETE", f"providers/{provider['id']}/")


@pytest.mark.parametrize("settings", ["dark phone"], indirect=True)
def test_the_guide_leads_past_mistakes_to_a_model_that_can_be_picked(settings, spare):
    page = settings.page
    settings.button("Add models").click()
    expect(settings.button("Download and run")).to_be_visible()
    expect_accessible(page)
    page.get_by_role("button", name="Other", exact=True).click()

    settings.connect(spare.url, "sk-wrong-key")
    expect(settings.alert).to_contain_text("did not accept this key")
    settings.connect(spare.url.removesuffix("/v1"), KEY)
    expect(settings.alert).to_contain_text("lacks its /v1")
    expect(page.get_by_label("API key")).to_have_value(KEY)
    settings.connect(spare.url, KEY)

    page.get_by_role("checkbox", name="spare-too").check()
    expect_accessible(page)
    settings.button("Test and add").click()
    expect(page.get_by_text("Hello from the spare.")).to_be_visible()
    assert len(settings.new_providers()) == 1

    page.get_by_role("link", name="Start chatting").click()
    page.get_by_role("button", name="Model").click()
    expect(page.get_by_role("menu").get_by_text("spare-too")).to_be_visible()


def test_a_failed_turns_link_opens_its_provider_to_be_mended(settings, spare):
    provider = settings.add_spare(spare, key="sk-expired-key")
    settings.page.goto(f"/settings/models?provider={provider}")
    settings.button("Save and test").click()
    expect(settings.alert).to_contain_text("did not accept")

    settings.dialog.get_by_label("API key").fill(KEY)
    settings.button("Save and test").click()
    expect(settings.page.get_by_text("Saved. Spare answered.")).to_be_visible()
    expect(settings.dialog).to_have_count(0)


def test_a_model_is_edited_given_a_fallback_and_removed(settings, spare):
    settings.add_spare(spare)
    settings.page.reload()
    settings.page.get_by_role("switch", name="Use Spare").click()
    expect(settings.row("spare")).to_contain_text("Unavailable")

    settings.act("spare", "Edit")
    settings.dialog.get_by_label("Window").fill("32768")
    settings.button("Add a fallback").click()
    settings.page.get_by_role("menuitem").first.click()
    expect_accessible(settings.page)
    settings.button("Save").click()
    expect(settings.row("spare")).to_contain_text("32K tokens · Spare, then 127.0.0.1")
    expect(settings.row("spare")).not_to_contain_text("Unavailable")

    settings.act("spare", "Remove")
    settings.button("Remove").click()
    expect(settings.row("spare")).to_have_count(0)


def test_a_wrong_path_for_a_local_model_is_explained_and_kept(settings, tmp_path):
    settings.button("Add models").click()
    settings.page.get_by_role("button", name="Use another model").click()
    expect(settings.page.get_by_label("Repo or path")).to_be_focused()
    settings.page.keyboard.insert_text(str(tmp_path))
    settings.page.keyboard.press("Enter")
    expect(settings.alert).to_contain_text("has no .gguf file")
    expect(settings.page.get_by_label("Repo or path")).to_have_value(str(tmp_path))
