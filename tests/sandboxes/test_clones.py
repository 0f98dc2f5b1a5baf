import asyncio
import os
from contextlib import suppress

import psutil
import pytest

from sandboxes.instances import Instance
from sandboxes.supervisor.protocol import RefusedError
from tests.sandboxes.git_server import GitServer, serving
from tests.sandboxes.shell import output, until, workspace

TOKEN = "a-token-for-tests"


@pytest.fixture
def server(git_server, admin):
    admin.post("site/private-hosts/", host=git_server.host)
    return git_server


async def test_a_clone_is_the_agents_to_work_in_and_asking_again_changes_nothing(theirs, server):
    url = server.add("shop", {"README.md": "Hello\n", "src/app.py": ""})
    await theirs.wake()

    await asyncio.gather(theirs.clone("a", url), theirs.clone("a", url))
    boot, requests = await theirs.wake(), len(server.tokens_seen)
    await output(theirs, "echo more >> README.md; git commit -qam Second")
    await theirs.clone("a", url)

    assert await output(theirs, "git log --format=%s; ls") == "Second\nFirst\nREADME.md\nsrc"
    assert (await theirs.wake(), len(server.tokens_seen)) == (boot, requests)


async def test_the_token_is_on_no_command_line_and_in_no_file(theirs, server, sandbox_host):
    url = server.add("shop", {"a": "b"}, token=TOKEN)
    server.open.clear()
    cloning = asyncio.create_task(theirs.clone("a", url, TOKEN))
    await until(lambda: server.tokens_seen)
    lines = []
    for process in psutil.Process(sandbox_host.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            lines.append(" ".join(process.cmdline()))
    server.open.set()
    await cloning

    assert any(url in line for line in lines)
    assert TOKEN not in "".join(lines)
    files = [path for path in Instance(theirs.key).folder.rglob("*") if path.is_file()]
    assert workspace(theirs) / ".git/config" in files
    assert not [path for path in files if TOKEN.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("name", "token", "cause"),
    [
        ("shop", "wrong", "refused the token"),
        ("shop", "", "asks for a token"),
        ("shop", "two\nlines", "a character that no token has"),
        ("missing", "", "no Git repository at that address"),
    ],
)
async def test_a_failed_clone_names_its_cause_and_can_be_retried(
    theirs, server, name, token, cause
):
    url = server.add("shop", {"a": "b"}, token=TOKEN)

    with pytest.raises(RefusedError, match=cause):
        await theirs.clone("a", server.url(name), token)

    await theirs.clone("a", url, TOKEN)
    assert await output(theirs, "ls") == "a"


async def test_only_a_plain_http_address_is_taken(theirs, server):
    for url in (f"file://{server.folder}", "--help", f"http://me:secret@{server.host}/a.git"):
        with pytest.raises(RefusedError, match="address"):
            await theirs.clone("a", url)


async def test_a_private_address_is_closed_until_allowed(theirs, git_server):
    with pytest.raises(RefusedError, match=f"Blocked {git_server.host}.*site admin"):
        await theirs.clone("a", git_server.add("shop", {"a": "b"}))

    assert not git_server.tokens_seen


async def test_a_redirect_obeys_the_address_rule_and_does_not_get_the_token(
    theirs, server, admin, tmp_path
):
    with serving(GitServer(tmp_path / "other")) as other:
        server.moved["shop"] = other.add("shop", {"a": "b"}, token=TOKEN)

        with pytest.raises(RefusedError, match=f"Blocked {other.host}"):
            await theirs.clone("a", server.url("shop"), TOKEN)
        assert not other.tokens_seen

        await asyncio.to_thread(admin.post, "site/private-hosts/", host=other.host)
        with pytest.raises(RefusedError, match="token"):
            await theirs.clone("a", server.url("shop"), TOKEN)
        assert set(other.tokens_seen) == {""}


async def test_files_that_are_already_there_are_never_replaced(theirs, server):
    await output(theirs, "touch mine")

    with pytest.raises(RefusedError, match="already has files"):
        await theirs.clone("a", server.add("shop", {"a": "b"}))

    assert await output(theirs, "ls") == "mine"


async def test_a_clone_starts_again_when_the_host_is_killed(theirs, server, host):
    url = server.add("shop", {"a": "b"})
    server.open.clear()
    cloning = asyncio.create_task(theirs.clone("a", url))
    await until(lambda: server.tokens_seen)

    host.kill()
    server.open.set()
    await asyncio.to_thread(host.start)
    await cloning

    assert await output(theirs, "git status --short; ls") == "a"
    assert not list(Instance(theirs.key).folder.glob("clone-*"))


async def test_a_repository_over_the_disk_limit_is_refused(theirs, server, host):
    host.kill()
    host.start(CUBEPLEX_SANDBOX_DISK_MB="2")

    with pytest.raises(RefusedError, match="too large: a sandbox holds 2 MB"):
        await theirs.clone("a", server.add("shop", {"big": os.urandom(2_000_000)}))

    assert await output(theirs, "ls -A") == ""
