"""Servers here listen on 127.0.0.2: inside a sandbox, 127.0.0.1 is the sandbox's own."""

import asyncio
import io
import json
import ssl
import subprocess
import tarfile
import zipfile
from contextlib import suppress
from dataclasses import replace
from http.server import ThreadingHTTPServer

import psutil
import pytest

from sandboxes import toolbox
from tests.sandboxes.git_server import GitServer, QuietHandler, serving
from tests.sandboxes.shell import begin, output, run, until, workspace
from tests.scripted import call, script

ADDRESS = "127.0.0.2"
MEGABYTE = bytes(1 << 20)


class Handler(QuietHandler):
    def do_GET(self):  # noqa: N802
        self.server.seen.append(self.headers)
        if not self.path.startswith("/zeros/"):
            return self.answer(200, self.server.pages.get(self.path, b"hello"))
        megabytes = int(self.path.removeprefix("/zeros/"))
        self.send_response(200)
        self.send_header("Content-Length", megabytes << 20)
        self.end_headers()
        with suppress(OSError):
            for _ in range(megabytes):
                self.wfile.write(MEGABYTE)

    def do_POST(self):  # noqa: N802
        self.answer(200, b"%d" % len(self.rfile.read(int(self.headers["Content-Length"]))))


def web_server():
    server = ThreadingHTTPServer((ADDRESS, 0), Handler)
    server.host, server.seen, server.pages = f"{ADDRESS}:{server.server_port}", [], {}
    return server


def allow(admin, host):
    """Put a host on both lists, and return the address of its row in the workspace's."""
    admin.post("site/private-hosts/", host=host)
    hosts = f"workspaces/{admin.workspace_id}/allowed-hosts/"
    return f"{hosts}{admin.post(hosts, host=host)['id']}/"


@pytest.fixture
def closed():
    with serving(web_server()) as server:
        yield server


@pytest.fixture
def site(admin):
    with serving(web_server()) as server:
        server.row = allow(admin, server.host)
        yield server


@pytest.mark.parametrize("flags", ["", "--proxytunnel"])
async def test_each_list_refuses_with_its_remedy_until_it_has_the_host(
    theirs, admin, closed, flags
):
    fetch = f"curl -sf {flags} http://{closed.host}/"
    hosts = f"workspaces/{admin.workspace_id}/allowed-hosts/"

    assert await output(theirs, fetch) == (
        f"[Blocked {closed.host}: it is not on this workspace's allow-list. "
        f"A workspace admin can add {ADDRESS} in Settings > Network.]"
    )
    await asyncio.to_thread(admin.post, hosts, host=ADDRESS)
    assert "not a public address. A site admin can" in await output(theirs, fetch)
    assert not closed.seen
    await asyncio.to_thread(admin.post, "site/private-hosts/", host=closed.host)
    assert await output(theirs, fetch) == "hello"


async def test_another_workspaces_sandbox_is_still_refused(sandbox, outsider, site):
    sandbox = replace(sandbox, workspace_id=outsider.workspace_id)

    assert "allow-list" in await output(sandbox, f"curl -s http://{site.host}/")


async def test_a_name_is_judged_by_the_address_that_it_has(theirs, admin):
    with serving(GitServer(None)) as server:
        named = f"localhost:{server.server_port}"
        hosts = f"workspaces/{admin.workspace_id}/allowed-hosts/"
        await asyncio.to_thread(admin.post, hosts, host=named)

        assert "not a public" in await output(theirs, f"curl -s --noproxy '' http://{named}/")
        assert not server.tokens_seen


async def test_each_request_is_checked_and_goes_to_the_host_that_it_names(theirs, site, closed):
    both = f"curl -s -H 'Host: other' -U me:secret http://{site.host}/ http://{closed.host}/"

    assert (await output(theirs, both)).startswith(f"helloBlocked {closed.host}")
    assert (site.seen[0]["Host"], site.seen[0]["Proxy-Authorization"]) == (site.host, None)
    upload = f"head -c 3000000 /dev/zero | curl -s --data-binary @- http://{site.host}/"
    assert await output(theirs, upload) == "3000000"


async def test_localhost_stays_inside_and_nonsense_is_answered(theirs):
    serve = "echo inside > a; python -m http.server 8000 -b 127.0.0.1 &> /dev/null &"
    fetch = "curl -s --retry 9 --retry-connrefused --retry-delay 1 localhost:8000/a"

    assert await output(theirs, f"{serve} {fetch}") == "inside"
    assert "This is the sandbox's proxy" in await output(theirs, "curl -s $http_proxy")


async def test_taking_a_host_off_the_list_cuts_a_download_under_way(theirs, admin, site):
    download = f"touch begun; curl -s --limit-rate 5M -o /dev/null http://{site.host}/zeros/500"
    running = await begin(theirs, download, id="a")
    await until(lambda: site.seen)

    await asyncio.to_thread(admin.do, "DELETE", site.row)

    finished = await running
    assert finished["code"] in (18, 56)  # Cut short.
    assert "allow-list" in finished["head"]


async def test_a_connection_made_while_the_host_is_dead_is_served_by_the_next(theirs, site, host):
    fetch = f"curl -sv http://{site.host}/ > got 2> said"
    await run(theirs, f"(until [ -e go ]; do sleep 0.01; done; {fetch}) &")
    said, got = workspace(theirs) / "said", workspace(theirs) / "got"

    host.kill()
    (workspace(theirs) / "go").touch()
    await until(lambda: said.exists() and "> GET" in said.read_text())
    await asyncio.to_thread(host.start)

    await until(lambda: got.read_text() == "hello")


@pytest.mark.parametrize("megabytes", [100, pytest.param(1024, marks=pytest.mark.slow)])
async def test_a_download_to_a_slow_reader_keeps_memory_flat(theirs, site, sandbox_host, megabytes):
    await run(theirs, f"curl http://{site.host}/")
    host = psutil.Process(sandbox_host.process.pid)
    before = peak = host.memory_info().rss
    download = f"time curl -sp http://{site.host}/zeros/{megabytes} | (sleep 0.5; wc -c)"

    running = asyncio.create_task(output(theirs, download))
    while not (await asyncio.wait([running], timeout=0.02))[0]:
        peak = max(peak, host.memory_info().rss)

    print(f"From {before >> 20} MB to {peak >> 20} MB: {running.result()}")
    assert running.result().split()[0] == str(megabytes << 20)
    assert peak - before < 10 << 20


def wheel():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        file.writestr("greeting.py", "print('from pip')")
        info = "greeting-1.dist-info"
        file.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n")
        file.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        file.writestr(f"{info}/RECORD", "")
    return data.getvalue()


def npm_package():
    manifest = json.dumps({"name": "greeting", "version": "1.0.0"})
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as file:
        for name, text in (("package.json", manifest), ("index.js", "console.log('from npm')")):
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(text)
            file.addfile(entry, io.BytesIO(text.encode()))
    return data.getvalue()


async def test_the_toolbox_uses_the_proxy_for_tls_with_no_flags(theirs, admin, tmp_path):
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=test"
    openssl = [toolbox.prepare() / "bin/openssl", *request.split()]
    # Through any proxy, npm checks the certificate of an IP address against "localhost".
    names = ["-addext", f"subjectAltName=IP:{ADDRESS},DNS:localhost"]
    subprocess.run([*openssl, *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    files, git = web_server(), GitServer(tmp_path, ADDRESS)
    for server in (files, git):
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    files.pages = {"/greeting-1-py3-none-any.whl": wheel(), "/greeting.tgz": npm_package()}
    git.add("shop", {"a": "from git\n"})
    await asyncio.to_thread(allow, admin, ADDRESS)
    await theirs.write("a", await theirs.wake(), "/tmp/ca", (tmp_path / "certificate").read_text())
    trust = ("CURL_CA_BUNDLE", "PIP_CERT", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO")
    script = f"""set -e
        pip install -q https://{files.host}/greeting-1-py3-none-any.whl; python -m greeting
        npm install https://{files.host}/greeting.tgz > /dev/null; node -r greeting -e ''
        git clone -q https://{git.host}/shop.git; cat shop/a
        node -e 'fetch("https://{files.host}/").then(r => r.text()).then(console.log)'
        curl -s https://{files.host}/"""
    # These would each call a public registry, which the proxy would refuse.
    quiet = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "npm_config_registry": f"https://{files.host}/"}
    quiet |= {
        "npm_config_audit": "false",
        "npm_config_fetch_retries": "0",
        "npm_config_update_notifier": "false",
    }

    with serving(files), serving(git):
        said = await output(
            replace(theirs, variables=dict.fromkeys(trust, "/tmp/ca") | quiet), script
        )

    assert said.splitlines() == ["from pip", "from npm", "from git", "hello", "hello"]


def test_a_conversations_agent_gets_its_workspaces_list(admin, site, closed, worker):
    command = f"curl -sf http://{site.host}/ http://{closed.host}/"
    conversation = admin.start(permissions="auto")

    admin.talk(conversation, script({"calls": [call("bash", command=command)]}, "One was blocked."))

    (entry,) = admin.entries(conversation, "tool")
    assert entry["blocks"][1]["text"].startswith(f"hello\n[Blocked {closed.host}")
