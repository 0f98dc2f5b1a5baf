"""Chromium, signed in to a running CubePlex whose model is the scripted server."""

import pytest
from playwright.sync_api import expect, sync_playwright

from cubeplex.shell import MANIFEST
from tests import chromium
from tests.browser.tab import Tab, call_api
from tests.scripted.server import KEY, WINDOW

PASSWORD = "a password for tests"
ADMIN, MEMBER = "browser-admin@example.com", "browser-member@example.com"
WORKSPACE, OTHER_WORKSPACE = "Browser", "Browser too"

SET_UP = """
import os
from django.core.management import call_command as run
run("adduser", {admin!r}, admin=True, workspace={workspace!r}, password={password!r})
run("adduser", {admin!r}, admin=True, workspace={other!r})
run("adduser", {member!r}, workspace={workspace!r}, password={password!r})
os.environ["KEY"] = {key!r}
for name in ("scripted-too", "scripted"):
    run("addmodel", name, kind="openai-compatible", base_url={url!r}, api_key_env="KEY",
        window={window}, default=True)
"""

expect.set_options(timeout=15_000)


def sign_in(page, email, password=PASSWORD):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


# Not for the session: while Playwright runs, its event loop stands in the way of other tests.
@pytest.fixture(scope="package")
def browser():
    assert MANIFEST.exists(), "Build the web app first: run `npm run build` in web/."
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture(scope="package")
def site(stack, scripted_server):
    """The stack, with a site admin, a member and two models."""
    people = {"admin": ADMIN, "member": MEMBER, "password": PASSWORD}
    places = {"workspace": WORKSPACE, "other": OTHER_WORKSPACE}
    model = {"url": scripted_server.url, "key": KEY, "window": WINDOW}
    stack.manage("shell", "-c", SET_UP.format(**people, **places, **model))
    return stack


@pytest.fixture(scope="package")
def sessions(browser, site):
    """Each person's cookies, so that signing in is paid for once."""
    cookies = {}
    for email in (ADMIN, MEMBER):
        with browser.new_context(base_url=site.url) as context:
            page = context.new_page()
            page.goto("/")
            sign_in(page, email)
            expect(Tab(page).composer).to_be_visible()
            cookies[email] = context.cookies()
    return cookies


@pytest.fixture
def new_tab(browser, site, sessions, scripted):
    """Makes blank tabs, for a person or for nobody. An uncaught error in one fails the test."""
    contexts, errors = [], []

    def make(email=ADMIN, **options):
        context = browser.new_context(base_url=site.url, reduced_motion="reduce", **options)
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.add_cookies(sessions.get(email, []))
        context.on("weberror", lambda event: errors.append(event.error))
        return Tab(context.new_page())

    yield make
    for context in contexts:
        _stop_what_is_left(context)
        context.close()
    assert not errors


def _stop_what_is_left(context):
    """Otherwise Up next would drain into the next test's requests."""
    working = context.request.get("/api/v1/conversations/?working=true")
    for row in working.json()["results"] if working.ok else []:
        path = f"conversations/{row['id']}/"
        generation = call_api(context, "GET", path)["generation"]
        call_api(context, "POST", f"{path}stop-all/", generation=generation)


@pytest.fixture
def tab(new_tab):
    """The site admin, at a new chat."""
    return new_tab().open()
