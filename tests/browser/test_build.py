"""The built app: how much loads, and whether its types match the server."""

import os
import re
import subprocess
import sys

from django.conf import settings
from playwright.sync_api import expect

SCRIPT_BYTES = """performance.getEntriesByType("resource")
    .filter((each) => each.name.endsWith(".js"))
    .reduce((sum, each) => sum + each.encodedBodySize, 0)"""


def test_a_first_load_and_reply_take_under_150_kb_of_script_and_no_other_host(new_tab, site):
    tab, requested = new_tab(), []
    tab.page.on("request", lambda request: requested.append(request.url))
    tab.open().ask("Hello")

    assert 0 < tab.page.evaluate(SCRIPT_BYTES) < 150_000
    assert all(url.startswith(site.url) for url in requested)
    assert requested.count(f"{site.url}/api/v1/models/") == 1, "The preload was not used."


def test_the_composer_takes_typing_before_the_timeline_has_loaded(new_tab):
    tab = new_tab()
    tab.page.route(re.compile(r"/assets/(?!main-).*\.js$"), lambda route: None)
    tab.page.goto("/", wait_until="commit")
    expect(tab.composer).to_be_focused()
    tab.page.keyboard.type("Early")

    expect(tab.composer).to_have_value("Early")
    assert 0 < tab.page.evaluate(SCRIPT_BYTES) < 50_000


def test_the_generated_api_types_are_current():
    environment = os.environ | {"PYTHON": sys.executable}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    check = subprocess.run(
        [settings.ROOT / "bin" / "npm", "run", "types", "--", "--check"],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert check.returncode == 0, check.stderr
