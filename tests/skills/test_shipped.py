"""The built-in skills' recipes run, as they are written, with the sandbox's toolbox."""

import re
import shlex

import pytest

from tests.scripted import call
from tests.skills.test_loading import results
from workspaces.skills.catalogue import SHIPPED

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("worker")]


def run(person, name, before="", after=""):
    """Load the skill and run its fenced code, but for lines that want a FILE. Return the output."""
    pages = sorted((SHIPPED / name).rglob("*.md"))
    fences = re.findall(r"```(\w+)\n(.*?)```", "".join(p.read_text() for p in pages), re.DOTALL)
    recipes = [f"{kind} -c {shlex.quote(code)}" for kind, code in fences if "FILE" not in code]
    command = "\n".join(["set -e", before, *recipes, after, "echo Finished"])
    chat = person.start(permissions="auto")
    _, output = results(person, chat, call("skill", name=name), call("bash", command=command))
    assert output.endswith("Finished") and "Warning" not in output, output
    return output


def test_data_analysis(person):
    table = r"id,region,amount\n007,North,1200\n008,north ,300\n009,South,500\n010,,\n"
    output = run(person, "data-analysis", f"printf '{table}' > sales.csv", "ls *.png")
    expected = ["LEADING ZEROS", "SPELT DIFFERENTLY", "from 300 to 1,200", "1500", "region.png"]
    assert [words for words in expected if words not in output] == [], output


def test_office_documents(person):
    outline = "for file in *; do ~/.skills/office-documents/scripts/outline.py $file; done"
    output = run(person, "office-documents", after=outline)
    expected = ["[Heading 1] North leads", "Total |  |  | 2000", "## Slide 3", "Łódź", "## Page 2"]
    assert [words for words in expected if words not in output] == [], output
    assert "CHECK" not in output


def test_small_site(person):
    broken = """echo '<img src="/a.png"><input><link href="//cdn.test/a">' > site/b.html
        echo 'localStorage.x = (' > site/b.js
        ! ~/.skills/small-site/scripts/check_site.py site"""
    output = run(person, "small-site", after=broken)
    expected = [
        "Nothing to fix",
        "relative path",
        "another host",
        "no label",
        "SyntaxError",
        "blocked",
    ]
    assert [words for words in expected if words not in output] == [], output
