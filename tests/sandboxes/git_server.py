"""A real Git server on loopback: `git http-backend` behind a small HTTP server.

    url = git_server.add("shop", {"README.md": "Hello"}, token="secret")

Nothing can be cloned from it until a site admin allows `git_server.host` as a private host.
"""

import base64
import os
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sandboxes import toolbox


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with server:
        yield server
        server.shutdown()


class GitHandler(QuietHandler):
    def do_GET(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        name = path.split("/")[1].removesuffix(".git")
        body = self.body()
        basic = self.headers.get("Authorization", "").removeprefix("Basic ")
        token = base64.b64decode(basic).decode().partition(":")[2]
        server.tokens_seen.append(token)
        server.open.wait(30)
        if name in server.moved:
            location = server.moved[name] + self.path.removeprefix(f"/{name}.git")
            return self.answer(302, headers=[("Location", location)])
        if server.tokens.get(name) not in (None, token):
            return self.answer(401, headers=[("WWW-Authenticate", 'Basic realm="Git"')])
        variables = {
            "GIT_PROJECT_ROOT": str(server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "someone",  # Without one, it takes no push.
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "HTTP_GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
        }
        reply = subprocess.run(
            [server.git, "http-backend"], input=body, env=variables, capture_output=True
        )
        head, _, content = reply.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        headers.pop("Content-Length", None)
        return self.answer(int(headers.pop("Status", "200")[:3]), content, headers.items())

    do_POST = do_GET  # noqa: N815

    def body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":  # As a large push is.
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            body += chunk
        return body


class GitServer(ThreadingHTTPServer):
    def __init__(self, folder, address="127.0.0.1"):
        super().__init__((address, 0), GitHandler)
        self.folder, self.git = folder, toolbox.prepare() / "bin" / "git"
        self.host = f"{address}:{self.server_port}"
        self.tokens, self.tokens_seen = {}, []
        self.moved = {}  # From a repository's name to the URL that it redirects to.
        self.open = threading.Event()  # While it is cleared, requests wait.
        self.open.set()

    def url(self, name):
        return f"http://{self.host}/{name}.git"

    def add(self, name, files, token=None):
        """Make a repository with one commit of `files`, text or bytes, and return its URL."""
        tree = self.folder / f"{name}.git"
        tree.mkdir(parents=True)
        for path, content in files.items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_bytes(content.encode() if isinstance(content, str) else content)
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for words in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "First"]):
            argv = [self.git, *identity, *words, *([] if words[0] == "add" else ["-q"])]
            subprocess.run(argv, cwd=tree, env={"PATH": os.defpath}, check=True)
        self.tokens[name] = token
        return self.url(name)


@pytest.fixture
def git_server(tmp_path):
    with serving(GitServer(tmp_path / "repositories")) as server:
        yield server
        server.open.set()
