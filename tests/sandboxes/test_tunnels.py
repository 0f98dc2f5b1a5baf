"""A tunnel is a byte stream to a server inside the sandbox."""

import asyncio
import os
from contextlib import closing

import pytest

from sandboxes.instances import Instance
from sandboxes.streams import FileRefusalError
from tests.sandboxes.shell import until
from tests.sandboxes.test_transfers import bash

ECHO = """
import os, socket, threading
def serve(server):
    while peer := server.accept()[0]:
        with peer:
            peer.sendall(b"hello")
            while data := peer.recv(65536):
                peer.sendall(data)
unix = socket.create_server("/tmp/echo", family=socket.AF_UNIX)
servers = [unix, socket.create_server(("127.0.0.1", 4000))]
if not os.fork():
    for server in servers:
        threading.Thread(target=serve, args=[server]).start()
"""


async def test_bytes_go_both_ways_to_a_port_or_a_unix_socket_and_wake_nothing(sandbox):
    assert await sandbox.ports() == []
    with pytest.raises(FileRefusalError, match="not running"):
        await sandbox.tunnel(4000)
    await sandbox.upload("echo.py", [ECHO.encode()])
    await bash(sandbox, "python echo.py")
    [found] = await sandbox.ports()
    assert (found["port"], found["program"][:6]) == (4000, "python")
    with pytest.raises(FileRefusalError, match="listens on 4001"):
        await sandbox.tunnel(4001)

    data = os.urandom(3_000_000)
    for to in (4000, "/tmp/echo", 4000):  # The server takes the next once the last has closed.
        reader, writer = await asyncio.open_unix_connection(sock=await sandbox.tunnel(to))
        with closing(writer):
            writer.write(data)
            assert await reader.readexactly(5 + len(data)) == b"hello" + data


@pytest.mark.slow
async def test_an_open_tunnel_keeps_a_sandbox_awake_until_it_closes(sandbox, host):
    host.kill()
    host.start("--idle", "1")
    await sandbox.upload("echo.py", [ECHO.encode()])
    await bash(sandbox, "python echo.py")
    with await sandbox.tunnel(4000):
        await asyncio.sleep(2.5)  # What must not happen has no condition to wait on.
        assert await sandbox.ports()
    await until(lambda: Instance(sandbox.key).supervisor() is None)
