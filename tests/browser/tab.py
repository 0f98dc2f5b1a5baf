"""A browser tab, in the words of the person who uses it."""

import re

from playwright.sync_api import expect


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

    def pick(self, menu, item):
        self.page.get_by_role("button", name=menu).click()
        # An item's name goes on with its hint, if it has one.
        name = re.compile(rf"^{re.escape(item)}( |$)")
        choice = self.page.get_by_role("menuitemradio", name=name)
        setting = self.page.get_by_role("menuitemcheckbox", name=name)
        self.page.get_by_role("menuitem", name=name).or_(choice).or_(setting).click()

    def new_chat(self):
        self.sidebar.get_by_role("link", name="New chat").click()

    def frames(self):
        """Wait until what has been changed is laid out and painted."""
        self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
