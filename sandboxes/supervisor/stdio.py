"""Runs a command whose input and output are the asker's connection, for as long as that is open."""

import json
import os
import select
import socket
import subprocess
from contextlib import suppress

from sandboxes.supervisor import keeper, processes
from sandboxes.supervisor.protocol import EXIT_MARK, Message, encode

TAIL_BYTES = 1000
GRACE_SECONDS = 1
POLL_MILLISECONDS = 200


def perform(request: Message, asker: socket.socket, _alive: int) -> None:
    """This is a child. When it returns, whatever the command left running is killed."""
    processes.adopt_orphans()
    os.nice(keeper.NICENESS)
    with suppress(OSError, subprocess.TimeoutExpired):
        asker.sendall(encode({"value": None, "frames": True}))
        asker.setblocking(True)
        command = subprocess.Popen(
            ["/bin/bash", "-c", "--", request["command"]],
            stdin=asker.fileno(),
            stdout=asker.fileno(),
            stderr=subprocess.PIPE,
            env=keeper.ENVIRONMENT | request["variables"],
            process_group=0,
        )
        errors = json.dumps(_watch(command, asker).decode(errors="replace"))
        code = command.wait(GRACE_SECONDS)
        asker.settimeout(GRACE_SECONDS)
        asker.sendall(b"\n%s%d %s\n" % (EXIT_MARK, code, errors.encode()))


def _watch(command: subprocess.Popen[bytes], asker: socket.socket) -> bytes:
    """Return the end of its stderr, once it has exited or the asker has gone."""
    assert command.stderr
    errors, tail, poll = command.stderr.fileno(), b"", select.poll()
    poll.register(asker, select.POLLRDHUP)
    poll.register(errors, select.POLLIN)
    while True:
        ended = command.poll() is not None
        ready = dict(poll.poll(0 if ended else POLL_MILLISECONDS))
        if errors in ready:
            tail = (tail + (data := os.read(errors, 65536)))[-TAIL_BYTES:]
            if not data:
                poll.unregister(errors)
        if ended or asker.fileno() in ready:
            return tail
