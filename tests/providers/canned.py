"""Small HTTP servers on loopback: one with fixed answers, and one that acts as the model hub."""

import hashlib
import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.command, self.path, self.headers))
        with suppress(ConnectionError):
            self.server.answer(self)

    do_HEAD = do_POST = do_GET  # noqa: N815

    def begin(self, status, length, headers):
        self.send_response(status)
        for name, value in {"content-length": length, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class Canned(ThreadingHTTPServer):
    """`pages` maps a path to JSON, or to a status, a text and headers. The rest is 404."""

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.seen = {}, []

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        page = self.pages.get(request.path.partition("?")[0], (404, "", {}))
        status, text, headers = page if isinstance(page, tuple) else (200, json.dumps(page), {})
        request.begin(status, len(text.encode()), headers)
        request.wfile.write(text.encode())


class Hub(Canned):
    """Serves files as the model hub does. A download stalls halfway while `flowing` is clear."""

    def __init__(self):
        super().__init__()
        self.files = {}
        self.flowing = Event()
        self.flowing.set()

    def __exit__(self, *_):
        self.flowing.set()
        super().__exit__()

    def publish(self, repo, name, content, *, served=None):
        digest = hashlib.sha256(content).hexdigest()
        self.files[f"/{repo}/resolve/main/{name}"] = digest, served or content
        listing = self.pages.setdefault(f"/api/models/{repo}/tree/main", [])
        listing.append({"type": "file", "path": name, "size": len(content), "oid": digest})

    @property
    def offsets(self):
        """Where each download began."""
        downloads = [h for verb, path, h in self.seen if verb == "GET" and path in self.files]
        return [_offset(headers) for headers in downloads]

    def answer(self, request):
        if request.path not in self.files:
            return super().answer(request)
        digest, content = self.files[request.path]
        start, half = _offset(request.headers), len(content) // 2
        headers = {"etag": f'"{digest}"', "x-repo-commit": "0" * 40}
        request.begin(206 if start else 200, len(content) - start, headers)
        if request.command == "GET":
            request.wfile.write(content[start:half])
            self.flowing.wait()
            request.wfile.write(content[max(start, half) :])


def _offset(headers):
    return int(headers.get("range", "0").removeprefix("bytes=").partition("-")[0])
