"""`manage.py ask`, run as a person or a script runs it."""

import json
import os
import pty
import signal
import subprocess
import sys
from subprocess import PIPE

import httpx2
import pytest

from conversations.models import Conversation, Run
from core.errors import RefusalError
from cubeplex.ask.client import Client
from cubeplex.launcher import ROOT
from tests.scripted import call, script, words

# A session's leader takes the first terminal that it opens as its own.
ON_TERMINAL = "import os, sys; os.set_inheritable(os.open(sys.argv[1], os.O_RDWR), True); "
# Tests that run as a background job inherit an ignored SIGINT, which no shell's prompt gives.
ON_TERMINAL += "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); "
ON_TERMINAL += "os.execv(sys.executable, [sys.executable, *sys.argv[2:]])"


@pytest.fixture
def ask(served, person):
    started = []

    def start(*arguments, piped=b"", terminal=None, **env):
        env = os.environ | {"CUBEPLEX_URL": served.url, "CUBEPLEX_TOKEN": person.token} | env
        wrapper = ["-c", ON_TERMINAL, os.ttyname(terminal)] if terminal else []
        argv = [sys.executable, *wrapper, "manage.py", "ask", *arguments]
        pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
        started.append(subprocess.Popen(argv, cwd=ROOT, env=env, start_new_session=True, **pipes))
        with started[-1].stdin as stdin:
            stdin.write(piped)
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def ended(process):
    output, errors = process.stdout.read().decode(), process.stderr.read().decode()
    return process.wait(), output, errors


def read_until(descriptor, text):
    seen = b""
    while text.encode() not in seen:
        more = os.read(descriptor, 4096)
        assert more, seen
        seen += more
    return seen.decode()


def test_it_streams_through_a_dropped_connection_then_continues_and_fails(
    ask, served, scripted, tmp_path
):
    (notes := tmp_path / "notes.txt").write_text("From a file")
    steps = script({"text": "\x1b]52;c;x\x07\x9b", "words": 10, "gate": "half"})
    process = ask(steps, "-f", str(notes), piped=b"From a pipe")
    early = read_until(process.stdout.fileno(), "w1")
    served.drop_connections()
    scripted.open_gate("half")
    status, rest, errors = ended(process)
    assert (status, early + rest) == (0, f"␛]52;c;x␇� {words(10)}\n")
    assert str(Conversation.objects.get().pk) in errors
    sent = json.dumps(scripted.turn_requests[0].body["messages"])
    assert "From a file" in sent and "From a pipe" in sent

    status, output, errors = ended(ask("-c", script({"fail": "quota"})))
    assert (status, output, Conversation.objects.count()) == (1, "", 1)
    assert errors.startswith("The turn failed.")
    status, _, errors = ended(ask("Hi", CUBEPLEX_TOKEN=""))
    assert status == 2 and "CUBEPLEX_TOKEN" in errors


def test_a_server_that_stays_busy_is_quoted():
    busy = httpx2.Response(503, json={"code": "busy", "message": "Many files are being read."})
    client = Client("http://server.invalid", "token", print)
    client._http, client.patience = (
        httpx2.Client(transport=httpx2.MockTransport(lambda _: busy)),
        -1,
    )
    with pytest.raises(RefusalError, match="Many files are being read"):
        client.get(f"{client.url}/api/v1/me/")


def test_cards_wait_for_a_terminal_and_ctrl_c_stops_the_turn(ask, scripted):
    question = call("ask", questions=[{"question": "Which?", "options": ["Red", "Blue"]}])
    steps = [{"calls": [call("bash", command="ls #\x1b[2K")]}, {"calls": [question]}]
    status, _, errors = ended(ask(script(*steps, {"words": 10, "gate": "never"})))
    conversation = str(Conversation.objects.get().pk)
    assert status == 3 and f"ask --conversation {conversation}" in errors

    keyboard, terminal = pty.openpty()
    process = ask("--conversation", conversation, terminal=terminal)
    assert "ls #␛[2K" in read_until(keyboard, "Approve?")
    os.write(keyboard, b"n\nNot today\n")
    assert "2. Blue" in read_until(keyboard, "dismisses")
    os.write(keyboard, b"2\n")
    read_until(process.stdout.fileno(), "w1")
    sent = json.dumps(scripted.turn_requests[-1].body["messages"])
    assert "Their reason: Not today" in sent and "Answer: Blue" in sent
    os.write(keyboard, b"\x03")
    assert ended(process)[0] == 128 + signal.SIGINT
    assert Run.objects.get().status in ("stopping", "stopped")
    os.close(keyboard)
    os.close(terminal)
