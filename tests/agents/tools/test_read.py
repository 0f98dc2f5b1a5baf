import re

import pytest

from providers.exchange import Result


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (b"", "[The file is empty.]"),
        (b"one\n\nthree", "1\tone\n2\t\n3\tthree"),
        (b"\xef\xbb\xbfone\r\ntwo\r\n", "1\tone\n2\ttwo"),
        ("报告\r\ntwo".encode("utf-16"), "1\t报告\n2\ttwo"),
    ],
)
async def test_text_is_shown_with_line_numbers(agent, data, shown):
    await agent.put("报告 (1).txt", data)

    assert await agent.use("read", path="报告 (1).txt") == Result(shown)


async def test_bytes_that_are_not_utf8_are_pointed_out(agent):
    await agent.put("menu", "café".encode("cp1252"))

    assert (await agent.use("read", path="menu")).text.startswith("1\tcaf\\xe9\n[Bytes that are")


async def test_following_the_notes_reads_each_line_of_a_long_file_once(agent):
    await agent.use("bash", command="seq 1000 > long")
    seen, offset = [], "1"

    while offset:
        text = (await agent.use("read", agent.call(2000), path="long", offset=int(offset))).text
        seen += re.findall(r"\t(\d+)", text)
        offset = "".join(re.findall(r"of 1000\. Continue with offset=(\d+)", text))

    assert seen == [str(number) for number in range(1, 1001)]


async def test_a_huge_line_is_cut_and_the_next_is_still_shown(agent):
    await agent.put("minified", "报".encode() * 10_000_000 + b"\nnext")

    first, second, note = (await agent.use("read", path="minified")).text.split("\n")

    assert re.fullmatch("1\t报+ \\[…\\]", first)
    assert second == "2\tnext"
    assert "Long lines were cut" in note


async def test_what_cannot_be_read_is_explained(agent):
    await agent.use("bash", command=r"mkdir -p d/sub; mkfifo pipe; printf 'a\0' > bin; seq 2 > d/f")
    reasons = {
        "missing": "missing does not exist",
        "d": "is a folder, not a file. It holds:\nf\nsub/",
        "d/f/g": "a part of it is a file",
        "pipe": "pipe, socket or device",
        "/dev/zero": "pipe, socket or device",
        "bin": "binary file of 2 bytes",
        "d/f": "has only 2 lines",
    }

    for path, reason in reasons.items():
        result = await agent.use("read", path=path, offset=3)
        assert result.failed
        assert reason in result.text
