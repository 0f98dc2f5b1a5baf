"""A browser tab, in the words of the person who uses it."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.scripted import script


def call_api(context, method, path, **body):
    token = next(each["value"] for each in context.cookies() if each["name"] == "csrftoken")
    response = context.request.fetch(
        f"/api/v1/{path}", method=method, data=body or None, headers={"X-CSRFToken": token}
    )
    assert response.ok, response.text()
    return response.json() if response.body() else None


class Tab:
    def __init__(self, page):
        self.page = page
        self.composer = page.get_by_role("textbox", name="Message")
        self.sidebar = page.get_by_role("navigation", name="Sidebar")
        self.timeline = page.get_by_role("region", name="Conversation")
        self.up_next = page.get_by_role("region", name="Up next")
        self.queued = page.locator(".up-next-text")
        self.scroller = page.locator(".scroller")
        self.messages = page.locator(".bubble")
        self.replies = page.locator(".entry > .markdown")
        self.footers = page.locator(".turn-footer")
        self.activity = page.locator(".activity")

    @property
    def conversation_id(self):
        expect(self.page).to_have_url(re.compile("/c/"))
        return self.page.url.rpartition("/")[2]

    def open(self, path="/"):
        self.page.goto(path)
        expect(self.composer).to_be_visible()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def send(self, text):
        self.composer.fill(text)
        self.composer.press("Enter")

    def ask(self, text):
        """Send a message, and wait until its turn has ended."""
        turns = self.footers.count()
        self.send(text)
        expect(self.footers).to_have_count(turns + 1)

    def start_turn(self):
        """Start a turn that holds at the gate "half"."""
        self.send(script({"words": 8, "gate": "half"}))
        expect(self.replies.last).to_contain_text("w1")

    def queue(self, *texts):
        for text in texts:
            self.send(text)
            expect(self.row(text[:100]).get_by_role("button").first).to_be_visible()

    def row(self, text):
        return self.up_next.get_by_role("listitem").filter(has_text=text)

    def pick_in_row(self, text, item):
        self.row(text).get_by_role("button", name="Row menu").click()
        self.page.get_by_role("menuitem", name=item).click()

    def api(self, method, path, **body):
        """Call the REST API as this tab's person. It works after the page has closed."""
        return call_api(self.page.context, method, path, **body)

    def pick(self, menu, item):
        self.page.get_by_role("button", name=menu).click()
        # An item's name goes on with its hint, if it has one.
        name = re.compile(rf"^{re.escape(item)}( |$)")
        choice = self.page.get_by_role("menuitemradio", name=name)
        setting = self.page.get_by_role("menuitemcheckbox", name=name)
        self.page.get_by_role("menuitem", name=name).or_(choice).or_(setting).click()

    @contextmanager
    def settings(self, name):
        """Visit a page of Settings on a wide screen, and come back."""
        here = self.page.url
        self.pick("Account:", "Settings")
        self.page.get_by_role("navigation", name="Settings").get_by_role("link", name=name).click()
        yield self.page.get_by_role("main")
        while self.page.url != here:
            self.page.go_back()

    def new_chat(self):
        self.sidebar.get_by_role("link", name="New chat").click()

    def frames(self):
        """Wait until what has been changed is laid out and painted."""
        self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
