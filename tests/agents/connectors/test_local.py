"""Commands that serve MCP from inside a sandbox, and the protocol's reference servers."""

import os
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from sandboxes.models import PrivateHost
from tests.agents.connectors.using import add, checked, everyones, offered, step, use
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import ServerFolder

pytestmark = pytest.mark.usefixtures("worker")

COUNTER = """
import json, signal, sys
print("A banner", flush=True)
count = 0
for request in map(json.loads, sys.stdin):
    reply = {"error": {"code": -32601, "message": "No such method"}}
    if request["method"] == "initialize":
        about = {"name": "counter", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
        reply = {"result": hello | {"serverInfo": about}}
    elif request["method"] == "tools/list":
        tools = [{"name": "count", "inputSchema": {"type": "object"}}]
        reply = {"result": {"tools": [*tools, {"name": "die", "inputSchema": {}}]}}
    elif request["method"] == "tools/call":
        if request["params"]["name"] == "die":
            sys.exit("Out of beans")
        if request["params"]["arguments"]:
            open("began", "w").close()
            signal.pause()
        count += 1
        open("count", "w").write(str(count))
        reply = {"result": {"content": [{"type": "text", "text": str(count)}]}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
"""
PACKAGES = [f"@modelcontextprotocol/server-{name}" for name in ("everything", "filesystem")]
EVERYTHING, FILESYSTEM = (f"node_modules/{package}/dist/index.js" for package in PACKAGES)
NODE = shutil.which("node")


def test_a_command_runs_in_each_conversations_sandbox_and_keeps_its_state(person):
    pasted = {"name": "Beans", "command": '{ "command": "npx" }'}
    assert "That is JSON" in person.ask("POST", everyones(person), pasted)[1]["message"]
    path = add(person, "Beans", command="no-such-program")
    assert "exit code 127.\n" in (error := person.get(path)["error"]) and "not found" in error
    person.do("PATCH", path, {"command": f"python -c {shlex.quote(COUNTER)}"})
    assert checked(person, path)["tool_count"] == 2
    chat, count = person.start(permissions="auto"), call("Beans__count")

    counted = use(person, chat, count, count, call("bash", command="cat count"))

    assert [text for _, text in counted] == ["1", "2", "2"]
    assert person.entries(chat, "outcome")[-1]["changes"]["paths"] == ["count"]
    assert use(person, person.start(permissions="auto"), count) == [("done", "1")]
    died = ("unknown", "Beans: Its command ended with exit code 1.\nOut of beans")
    assert use(person, chat, call("Beans__die"), count) == [died, ("done", "1")]
    person.post(f"conversations/{chat}/sandbox/restart/")
    assert use(person, chat, count) == [("done", "1")]

    run = person.send(chat, script(step(call("Beans__count", hang=True))))
    wait_until(lambda: person.ask("GET", f"conversations/{chat}/files/info/?path=began")[0] == 200)
    person.post(f"runs/{run}/stop/")
    person.wait(run)
    gone = "while grep -qa 'A [b]anner' /proc/*/cmdline; do sleep 0.05; done"
    assert use(person, chat, call("bash", command=gone, timeout=10))[0][0] == "done"


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    subprocess.run(["npm", "install", "--prefix", folder, *PACKAGES, "mcp-proxy"], check=True)
    folder.chmod(0o777)  # Under root, a sandbox runs as somebody else.
    return folder


@pytest.fixture
def port(person):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        number = spare.getsockname()[1]
    PrivateHost.objects.create(host=f"127.0.0.1:{number}")
    return number


@contextmanager
def over_http(port, *program):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [NODE, *program]
    with subprocess.Popen(command, env={"PORT": str(port), "PATH": os.defpath}) as server:
        try:
            wait_until(listening)
            yield
        finally:
            server.kill()


@pytest.mark.slow
def test_the_reference_servers_work_in_a_sandbox(person, packages, scripted):
    folder = ServerFolder.objects.create(workspace=person.workspace, path=str(packages))
    fields = {"workspace": person.workspace_id, "name": "Servers", "folder": str(folder.pk)}
    project = person.post("projects/", **fields)["id"]
    for name, program in (("All", EVERYTHING), ("Files", f"{FILESYSTEM} /workspace")):
        state = person.get(add(person, name, command=f"node {program}", project=project))
        assert state["status"] == "ready", state["error"]

    said = use(
        person,
        person.start(permissions="auto", project=project),
        call("All__get-sum", a=20, b=22),
        call("All__get-tiny-image"),
        call("Files__write_file", path="/workspace/note.txt", content="Written"),
        call("Files__read_text_file", path="/workspace/note.txt"),
        call("Files__read_text_file", path="/etc/passwd"),
    )

    assert [status for status, _ in said] == ["done"] * 4 + ["failed"], said
    assert "42" in said[0][1] and "image/png" in said[1][1]
    assert said[3][1] == (packages / "note.txt").read_text() == "Written"
    assert "call_connector" not in offered(scripted)


@pytest.mark.slow
def test_the_reference_server_works_over_http_and_straight_after_a_restart(person, packages, port):
    program = (packages / EVERYTHING, "streamableHttp")
    chat, echo = person.start(permissions="auto"), call("All__echo", message="hi")
    with over_http(port, *program):
        add(person, "All", url=f"http://127.0.0.1:{port}/mcp")
        assert use(person, chat, echo) == [("done", "Echo: hi")]
    with over_http(port, *program):
        assert use(person, chat, echo, echo) == [("done", "Echo: hi")] * 2


@pytest.mark.slow
def test_the_filesystem_server_works_behind_a_bridge_to_http(person, packages, port, tmp_path):
    bridge = (packages / "node_modules/.bin/mcp-proxy", "--host=127.0.0.1", f"--port={port}")
    program = (*bridge, "--apiKey=sesame-key", "--", NODE, packages / FILESYSTEM, tmp_path)
    key = {"auth": "shared_key", "key": "sesame-key", "header": "X-API-Key"}
    chat, note = person.start(permissions="auto"), str(tmp_path / "note.txt")
    with over_http(port, *program):
        add(person, "Files", url=f"http://127.0.0.1:{port}/mcp", **key)
        write = call("Files__write_file", path=note, content="Written")
        assert use(person, chat, write)[0][0] == "done"
    with over_http(port, *program):
        assert use(person, chat, call("Files__read_text_file", path=note)) == [("done", "Written")]
