"""Files go in and out of a sandbox as streams."""

import io
import os
import tarfile
import uuid

import pytest

from sandboxes.instances import Instance
from sandboxes.streams import CutOffError, FileRefusalError

DATA = os.urandom(3_000_001)


async def whole(download):
    return b"".join([chunk async for chunk in await download])


async def names(sandbox, path=""):
    return [file["path"] for file in (await sandbox.listing(path))["files"]]


async def bash(sandbox, command):
    done = await sandbox.run(str(uuid.uuid4()), await sandbox.wake(), command, timeout=20, room=999)
    return done["head"]


async def refusal(work):
    with pytest.raises(FileRefusalError) as caught:
        await work
    return caught.value.code


async def test_a_file_comes_back_as_it_went_in_whole_or_in_part(sandbox):
    stored = await sandbox.upload("new/报告 (1).PDF", [DATA[:7], b"", DATA[7:]])
    assert stored == await sandbox.info("new/报告 (1).PDF")
    assert stored["size"] == len(DATA)
    assert await whole(sandbox.download(stored["path"])) == DATA
    assert await whole(sandbox.download(stored["path"], start=5, stop=9)) == DATA[5:9]
    assert await whole(sandbox.download(stored["path"], start=-4)) == DATA[-4:]


async def test_an_upload_that_breaks_off_leaves_the_old_file(sandbox):
    def broken():
        yield DATA
        raise OSError("The disk is gone.")

    await sandbox.upload("a", [b"old"])
    with pytest.raises(OSError, match="disk is gone"):
        await sandbox.upload("a", broken())
    assert (
        await bash(sandbox, "while ls .draft-* &>/dev/null; do :; done; ls -A; cat a") == "a\nold"
    )


async def test_a_taken_name_is_replaced_refused_or_numbered(sandbox):
    first = await sandbox.upload("a.tar.gz", [b"1"])
    assert await refusal(sandbox.upload("a.tar.gz", [DATA], taken="refuse")) == "exists"
    assert (await sandbox.upload("a.tar.gz", [b"2"], taken="rename"))["path"] == "a (2).tar.gz"
    await sandbox.upload("a.tar.gz", [b"3"], version=first["version"])
    assert await refusal(sandbox.upload("a.tar.gz", [b"4"], version=first["version"])) == "changed"
    assert await whole(sandbox.download("a.tar.gz")) == b"3"


async def test_a_listing_is_ordered_and_bounded_and_takes_odd_files(sandbox):
    await bash(sandbox, "mkdir z; mkfifo B; ln -s c c; touch a; cd z; seq 2001 | xargs touch")
    assert await names(sandbox) == ["z", "a", "B", "c"]
    crowded = await sandbox.listing("z")
    assert (len(crowded["files"]), crowded["more"]) == (2000, True)
    assert await refusal(sandbox.download("B")) == "not_a_file"
    assert await refusal(sandbox.download("z")) == "not_a_file"
    assert await refusal(sandbox.listing("nowhere")) == "not_found"


async def test_a_link_is_followed_inside_the_sandbox_and_never_on_the_server(sandbox, tmp_path):
    (outside := tmp_path / "outside").write_text("the server's")
    await bash(sandbox, f"ln -s {outside} link")
    assert await refusal(sandbox.download("link")) == "not_found"
    await sandbox.upload("link", [b"the sandbox's"])
    assert outside.read_text() == "the server's"


async def test_a_folder_downloads_as_a_tar(sandbox):
    await sandbox.upload("site/img/a.bin", [DATA])
    await bash(sandbox, "ln -s /etc site/etc; mkdir site/empty")
    with tarfile.open(fileobj=io.BytesIO(await whole(sandbox.archive("site")))) as archive:
        assert archive.getnames() == ["empty", "etc", "img", "img/a.bin"]
        assert archive.extractfile("img/a.bin").read() == DATA


async def test_a_download_that_is_cut_off_says_so(sandbox):
    await bash(sandbox, "truncate -s 200M big")
    download = await sandbox.download("big")
    Instance(sandbox.key).end()
    with pytest.raises(CutOffError):
        async for _ in download:
            pass
