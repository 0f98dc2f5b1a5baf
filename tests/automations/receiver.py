"""The far end of a webhook. Its path says how it answers."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import standardwebhooks


class Receiver(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.calls, self.status, self.closing = [], 204, threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def events(self, webhook):
        """Return what was sent to the webhook's address. Each signature must be right."""
        checker = standardwebhooks.Webhook(webhook["secret"])
        return [
            checker.verify(body, headers) | {"id": headers["webhook-id"]}
            for path, headers, body in self.calls
            if webhook["url"].endswith(path)
        ]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.calls.append((self.path, dict(self.headers), body))
        if self.path == "/silent":
            self.server.closing.wait()
        elif self.path != "/hangs-up":
            self.send_response({"/moved": 307, "/endless": 200}.get(self.path, self.server.status))
            self.send_header("Location", "/elsewhere")
            self.end_headers()
        with suppress(OSError):
            while self.path == "/endless":
                self.wfile.write(b"x" * 65536)

    def log_message(self, *_):
        pass
