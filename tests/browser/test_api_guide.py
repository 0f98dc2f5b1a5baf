"""The API guide's examples, run as they are written, and the page that browses the schema."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cubeplex.launcher import ROOT
from tests.scripted import call, script, words

GUIDE = (ROOT / "docs/api.md").read_text()


def examples(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.fixture
def run(site, scripted, tmp_path):
    """Runs a program as a reader who has a token would, and returns what it printed."""
    added = site.manage("adduser", "guide@example.com", "--workspace", "Guide", "--token")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = {"PATH": path, "TOKEN": added.split()[-1], "CUBEPLEX": site.url}

    def run(*argv):
        done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return done.stdout

    return run


def test_the_shell_examples_do_what_the_guide_says(run):
    shell = "echo ---\n".join(examples("sh"))
    write = call("bash", command="grep -rho Friday . > /tmp/day; mv /tmp/day day.txt")
    for asked, steps in {
        "Tell me a story": [{"words": 20, "delay": 0.03}],
        "Put the day of the launch in day.txt": [{"calls": [write]}],
    }.items():
        shell = shell.replace(asked, json.dumps(script(*steps))[1:-1])
    printed = run("bash", "-euc", shell).split("---\n")
    _, reply, stream, _, file, titles, error, repeated = (each.splitlines() for each in printed)

    assert reply == ["completed", "ok"]
    assert stream[0].startswith("piece: ") and stream[-1] == words(20)
    assert file == ["Friday"]
    assert len(titles) >= 1 and "null" not in titles
    assert error == examples("json")[0].splitlines()
    assert repeated[0] == repeated[1] != "null"


@pytest.mark.slow
def test_a_generated_client_sends_a_message_and_reads_the_reply(run):
    (generate,) = re.findall(r"^\$ (openapi-python-client .*)", GUIDE, re.MULTILINE)
    assert "warning" not in run("bash", "-c", f"{generate} --fail-on-warning").lower()
    assert run(sys.executable, "-c", *examples("python")) == "ok\n"


def test_the_schemas_page_loads_nothing_from_another_host(new_tab, site):
    page, fetched = new_tab(None).page, []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_role("link", name="cards", exact=True).click()
    page.get_by_text("Answer card", exact=True).click()
    expect(page.get_by_text("Retry-After")).to_be_visible()
    assert [url for url in fetched if not url.startswith((site.url, "data:"))] == []
