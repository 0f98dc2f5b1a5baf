"""A real model answers through the whole stack."""

import json
import subprocess

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
QUESTION = "What is the capital of France?"


def test_a_reply_streams_through_curl(real_site):
    conversation = real_site.new_conversation()
    command = real_site.curl_command(f"{conversation}events/")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as stream:
        try:
            stream.stdout.readline()  # The stream is open.
            sent = real_site.curl(f"{conversation}messages/", {"text": QUESTION})
            run = real_site.settled_run(sent["run"])
        finally:
            stream.terminate()
        events = [json.loads(line[5:]) for line in stream.stdout if line.startswith("data:")]

    assert (run["status"], run["error"]) == ("completed", None)
    assert "Paris" in run["text"]
    assert run["usage"]["input"] > run["usage"]["output"] > 0
    pieces = [event["text"] for event in events if event["type"] == "delta"]
    assert len(pieces) > 1
    assert run["text"][:20] in "".join(pieces)


def test_a_request_for_a_command_runs_nothing_unasked(real_site):
    """A small model may call the tool, talk about it or ramble. Run with -s to see which."""
    text = "Use the bash tool to run `echo $((6 * 7))`, and tell me what it prints."
    sent = real_site.curl(f"{real_site.new_conversation()}messages/", {"text": text})
    run = real_site.settled_run(sent["run"])
    print(run)
    rambled = run["error"] and run["error"]["code"] == "output_limit"
    assert rambled or run["status"] == ("waiting" if run["cards"] else "completed")
    entries = real_site.curl(f"conversations/{run['conversation']}/")["entries"]
    assert not [each for each in entries if each["kind"] == "tool" and each["status"] == "done"]
    assert run["cards"] or run["text"]
