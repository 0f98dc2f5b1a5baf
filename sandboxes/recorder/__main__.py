"""Answers the host's requests until it hangs up: `python -m sandboxes.recorder SOCKET_FD`."""

import resource
import socket
import subprocess
import sys

from sandboxes.recorder import arrivals, diffs, git, turns, undoing
from sandboxes.recorder.snapshots import Snapshots
from sandboxes.supervisor.protocol import Message, RefusedError, decode, encode, failure

MAX_MEMORY_BYTES = 1 << 30


def perform(snapshots: Snapshots, request: Message) -> object:
    match request["action"]:
        case "snapshot":
            arrivals.begin(request["stretch"])
            return snapshots.take()
        case "record":
            stretch = (request["start"], snapshots.take())
            return diffs.summary(turns.joined(request["earlier"], stretch))
        case "diff":
            return diffs.page(git.kept(request["trees"]), request["offset"])
        case "undo":
            return undoing.undo(git.kept(request["trees"]), request["tangled"])
    raise RefusedError("The sandbox host is older than the server. Restart CubePlex.")


def answer(snapshots: Snapshots, request: Message) -> Message:
    try:
        return {"value": perform(snapshots, request)}
    except RefusedError as refusal:
        return failure("refused", str(refusal))
    except subprocess.TimeoutExpired:
        return failure("refused", f"Reading the folder took over {git.SECONDS} seconds.")
    except OSError as error:
        return failure("refused", f"The folder could not be read: {error.strerror}.")


def serve(host: socket.socket) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    with git.opened(), host.makefile("rb") as requests:
        snapshots = Snapshots()
        for line in requests:
            host.sendall(encode(answer(snapshots, decode(line))))


serve(socket.socket(fileno=int(sys.argv[1])))
