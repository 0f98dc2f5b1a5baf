"""Large transfers through a running installation take flat memory and hold no request thread."""

import hashlib
import os
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import IncompleteRead
from urllib.request import Request, urlopen
from uuid import uuid4

import psutil
import pytest

from tests.people import RemotePerson
from tests.scripted import call, script
from tests.scripted.server import KEY
from tests.stack import Stack

MB = 1024**2


def memory(stack):
    """All that the servers and sandboxes have allocated. Mapped programs are left out."""
    total = 0
    for process in stack.descendants():
        with suppress(psutil.Error):
            held = process.memory_info()
            total += held.rss - held.shared
    return total


@contextmanager
def flat_memory(stack, name):
    readings, done, began = [memory(stack)], threading.Event(), time.monotonic()

    def watch():
        while not done.wait(0.05):
            readings.append(memory(stack))

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    rise = max(*readings, memory(stack)) - readings[0]
    print(f"{name}: {rise / MB:.0f} MB more, in {time.monotonic() - began:.0f} s")
    assert rise < 50 * MB


def upload(person, conversation, name, parts):
    address, part = f"conversations/{conversation}/files/uploads/{uuid4()}/", os.urandom(2 * MB)
    digest = hashlib.md5()
    for number in range(parts):
        person.do("PUT", f"{address}?offset={number * len(part)}", part)
        digest.update(part)
    person.post(address, name=name, size=parts * len(part))
    return digest.digest()


def download(person, conversation, name):
    url = f"{person.url}/api/v1/conversations/{conversation}/files/content/?path={name}"
    return urlopen(Request(url, headers={"Authorization": f"Bearer {person.token}"}), timeout=20)


def test_readers_who_stall_hold_no_thread_and_learn_if_they_are_cut_off(stack):
    person = RemotePerson(stack, "stalled-reader@example.com")
    conversation = person.start()
    digest = upload(person, conversation, "a", 16)
    with ExitStack() as answers:
        first, *_, last = (
            answers.enter_context(download(person, conversation, "a")) for _ in range(10)
        )
        assert hashlib.md5(first.read()).digest() == digest
        # Had the server run ahead of this reader, it would by now hold all the file for it.
        person.post(f"conversations/{conversation}/sandbox/restart/")
        with pytest.raises((IncompleteRead, ConnectionError)):
            last.read()


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_gigabyte_in_out_or_printed_takes_under_50_mb(scripted):
    with Stack(KEY=KEY) as stack:
        model = ["--kind=openai-compatible", f"--base-url={scripted.url}", "--api-key-env=KEY"]
        stack.manage("addmodel", "scripted", *model, "--default")
        person = RemotePerson(stack, "large-files@example.com")
        conversation = person.start(permissions="auto")
        person.talk(conversation, script({"calls": [call("bash", command="true")]}, "Warm."))

        with flat_memory(stack, "Command"):
            printing = call("bash", command="yes 'a line of output' | head -c 1G; echo END")
            person.wait(person.send(conversation, script({"calls": [printing]}, "Done.")), 300)
        assert "END" in person.entries(conversation, "tool")[-1]["blocks"][1]["text"]

        with flat_memory(stack, "Upload"):
            digest = upload(person, conversation, "big", 512)

        with flat_memory(stack, "Download"), download(person, conversation, "big") as answer:
            received = hashlib.md5()
            while data := answer.read(MB):
                received.update(data)
                time.sleep(0.02)  # This is the slow reader, not a wait.
        assert received.digest() == digest
