import pytest

from providers.exchange import Result

PROJECT = r"""
    mkdir -p src/deep node_modules/x .git build
    for name in a.py src/b.py src/deep/c.ts node_modules/x/d.py .git/e.py build/f.txt .hidden; do
        printf 'first\r\n-Needle\r\n' > $name
    done
    echo build > .gitignore; mkfifo pipe; printf 'Needle\0' > binary
"""


@pytest.fixture
async def project(agent):
    await agent.use("bash", command=PROJECT)
    return agent


async def test_glob_finds_files_by_name(project):
    expected = {
        ("*.py", "."): "a.py\nsrc/b.py",
        ("/workspace/src/**/*.{py,ts}", "."): "src/b.py\nsrc/deep/c.ts",
        ("deep/*", "src"): "src/deep/c.ts",
        ("*", "node_modules"): "node_modules/x/d.py",
        ("*.rs", "."): "No files match.",
    }

    for (pattern, path), text in expected.items():
        assert await project.use("glob", pattern=pattern, path=path) == Result(text)


async def test_grep_finds_lines_and_skips_what_is_ignored_or_binary(project):
    found = await project.use("grep", pattern="(?i)needle$")

    names = [".hidden", "a.py", "src/b.py", "src/deep/c.ts"]
    assert found.text.split("\n") == [f"{name}:2:-Needle" for name in names]


async def test_grep_can_be_narrowed(project):
    only = Result("src/deep/c.ts:2:-Needle")

    assert await project.use("grep", pattern="-Needle", glob="*.ts") == only
    assert await project.use("grep", pattern="-Needle", path="src/deep/c.ts") == only
    assert await project.use("grep", pattern="-Needle", glob="*.rs") == Result("No lines match.")


async def test_a_search_that_cannot_be_made_is_explained(project):
    results = {
        "unclosed group": await project.use("grep", pattern="f("),
        "error parsing glob": await project.use("glob", pattern="{a"),
        "does not exist": await project.use("grep", pattern="a", path="missing"),
        "pipe, socket or device": await project.use("grep", pattern="a", path="pipe"),
    }

    for reason, result in results.items():
        assert result.failed
        assert reason in result.text


async def test_too_many_matches_are_cut_with_advice(agent):
    await agent.use("bash", command="seq 1000000 > numbers")

    result = await agent.use("grep", pattern="1")

    assert result.text.startswith("numbers:1:1\nnumbers:10:10\n")
    assert result.text.endswith("Narrow `pattern`, `path` or `glob`.]")
