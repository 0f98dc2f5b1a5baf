import asyncio

import pytest

from agents.tools import TOOLS
from providers.exchange import Result


async def test_write_makes_folders_and_says_what_it_did(agent):
    created = await agent.use("write", path="a/b/c.txt", content="one\ntwo\n")
    replaced = await agent.use("write", path="/workspace/a/b/c.txt", content="报告")

    assert created == Result("Created a/b/c.txt (2 lines).")
    assert replaced == Result("Replaced a/b/c.txt (1 line).")
    assert [path.read_text() for path in (agent.folder / "a/b").iterdir()] == ["报告"]


async def test_what_cannot_be_written_is_explained(agent):
    await agent.use("bash", command="mkdir d; mkfifo pipe; touch f locked; chmod a-w locked")
    reasons = {
        "d": "is a folder",
        "pipe": "pipe, socket or device",
        "f/g": "a part of it is a file",
        "locked": "marked read-only",
        "../usr/x": "/usr/x is read-only",
    }

    for path, reason in reasons.items():
        result = await agent.use("write", path=path, content="x")
        assert result.failed
        assert reason in result.text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\nb\nc", b"a\nB\nnew\nC"),
        (b"a\r\nb\r\nc\r\n", b"a\r\nB\r\nnew\r\nC\r\n"),
        (b"a\r\nb\nc\nd\r\n", b"a\r\nB\nnew\nC\nd\r\n"),
        (b"\xef\xbb\xbfcaf\xe9\nb\nc\xff", b"\xef\xbb\xbfcaf\xe9\nB\nnew\nC\xff"),
        ("é\r\nb\r\nc".encode("utf-16"), "é\r\nB\r\nnew\r\nC".encode("utf-16")),
    ],
)
async def test_an_edit_leaves_every_other_byte_as_it_was(agent, before, after):
    await agent.put("f", before)

    result = await agent.use("edit", path="f", old="b\nc", new="B\nnew\nC")

    assert result == Result("Edited f at line 2.")
    assert (agent.folder / "f").read_bytes() == after


async def test_an_edit_keeps_links_and_permissions(agent):
    await agent.use("bash", command="echo 'echo old' > script; chmod +x script; ln -s script link")

    await agent.use("edit", path="link", old="old", new="new")

    assert (await agent.use("bash", command="test -L link && ./script")).text == "new"


async def test_an_edit_that_cannot_be_made_says_how_to_fix_it(agent):
    content = b"def f():\n\treturn 1\nx = 0\nx = 0\nx = 0\ndone\n"
    await agent.put("f", content)
    advice = {
        ("x = 0", "y"): "more than one place in f (lines 3, 4, 5)",
        ("x = 0\nx = 0", "y"): "(lines 3, 4)",
        ("    return 1", "y"): "Line 2 differs only in whitespace. Copy it exactly:\n\treturn 1",
        ("6\tdone", "y"): "Leave out the line numbers",
        ("todo", "done"): "`new` is at line 6",
        ("absent", "y"): "Read the file again",
        ("", "y"): "`old` is empty",
        ("done", "done"): "are the same",
    }

    for (old, new), expected in advice.items():
        result = await agent.use("edit", path="f", old=old, new=new)
        assert result.failed
        assert expected in result.text
    assert (agent.folder / "f").read_bytes() == content


async def test_edits_made_at_once_to_one_file_all_land(agent):
    await agent.put("f", b"<0><1><2><3><4><5><6><7>" + b"." * 500_000)

    await asyncio.gather(*(agent.use("edit", path="f", old=f"<{n}>", new="x") for n in range(8)))

    assert (agent.folder / "f").read_bytes().rstrip(b".") == b"x" * 8


async def test_an_equal_call_repeats_the_result_and_not_the_change(agent):
    await agent.put("f", b"a")
    call = agent.call()

    first = await agent.use("edit", call, path="f", old="a", new="ab")

    assert await agent.use("edit", call, path="f", old="a", new="ab") == first
    assert await TOOLS["edit"].stop(call) == first
    assert (agent.folder / "f").read_bytes() == b"ab"


async def test_a_write_that_is_stopped_first_never_happens(agent):
    call = agent.call()

    assert "Nothing was changed" in (await TOOLS["write"].stop(call)).text
    assert (await agent.use("write", call, path="f", content="x")).failed
    assert not (agent.folder / "f").exists()


async def test_a_proposal_is_a_diff_against_the_present_file(agent):
    await agent.put("f", b"a\nb\n")

    edit = await agent.propose("edit", path="f", old="b", new="c")
    write = await agent.propose("write", path="f", content="a\nc\n")

    assert edit.diff == write.diff == "--- f\n+++ f\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"
    assert (agent.folder / "f").read_bytes() == b"a\nb\n"


async def test_a_file_that_is_not_there_yet_can_be_proposed(agent):
    edit = await agent.propose("edit", path="f", old="b", new="c")
    write = await agent.propose("write", path="f", content="a\0\n")

    assert edit.diff.endswith("\n-b\n+c\n")
    assert write.diff == "--- /dev/null\n+++ f\n@@ -0,0 +1 @@\n+a␀\n"


async def test_every_spelling_of_a_path_has_one_target(agent):
    spellings = ["a/f", "./a//f", "/workspace/a/f", "//workspace/a/f", "b/../a/f"]

    targets = {(await agent.propose("write", path=path, content="")).target for path in spellings}

    assert targets == {"a/f"}
