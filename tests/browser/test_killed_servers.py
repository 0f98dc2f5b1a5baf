"""Whichever server dies, mid-stream and mid-command, the turns go on and nothing happens twice."""

import time
from signal import SIGCONT, SIGKILL, SIGSTOP

import pytest
from playwright.sync_api import expect

from tests.scripted import call, script, words
from tests.services import find_process, wait_until

pytestmark = pytest.mark.timed
RECOVERY_SECONDS = 15


@pytest.mark.parametrize(
    ("server", "signal"),
    [
        *((server, SIGKILL) for server in ("worker", "daphne", "valkey", "postgres", "sandboxd")),
        ("worker", SIGSTOP),
    ],
)
def test_both_turns_go_on(site, new_tab, scripted, server, signal):
    talking, working = new_tab().open(), new_tab().open()
    talking.send(script({"words": 200, "gate": "half"}))
    expect(talking.replies).to_contain_text("w90")
    sleep = f"sleep 600.{time.time_ns()}"
    command = f'echo >> runs; {sleep}; echo "ran $(wc -l < runs) time"'
    working.send(script({"calls": [call("bash", command=command)]}, "The command is done."))
    working.button("Approve").click()
    sleeping = wait_until(lambda: find_process(sleep))

    site.kill(server, signal)
    began = time.monotonic()
    successor = (
        site.python("-m", "celery", "-A", "cubeplex", "worker") if signal == SIGSTOP else None
    )
    try:
        scripted.open_gate("half")
        sleeping.terminate()
        for tab in (talking, working):
            expect(tab.footers).to_have_count(1)
        assert time.monotonic() - began < RECOVERY_SECONDS
    finally:
        if successor:
            site.kill(server, SIGCONT)
            successor.terminate()
            successor.wait()

    site.wait_healthy()
    talking.ask(script("Still here."))
    expect(talking.replies).to_have_text([words(200), "Still here."])
    expect(working.replies).to_have_text(["The command is done."])
    messages = [message for r in scripted.turn_requests for message in r.body["messages"]]
    (result,) = {message["content"] for message in messages if message["role"] == "tool"}
    assert result.endswith("ran 1 time")
