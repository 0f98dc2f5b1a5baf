"""A web app to run in a sandbox. It tells what it was sent, and echoes on a WebSocket."""

import base64
import hashlib
import json
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = int(sys.argv[1])
PAGE = b"""<!DOCTYPE html><html lang="en"><title>Shop</title><main><h1>Shop</h1>
<button onclick="history.pushState(0, '', '/cart?step=2')">Cart</button></main>"""
HEADERS = [
    ("Set-Cookie", "basket=1; Domain=localhost; Path=/; SameSite=Lax"),
    ("Set-Cookie", "second=2; HttpOnly"),
    ("X-Frame-Options", "DENY"),
    ("Content-Security-Policy", "frame-ancestors 'none'; object-src 'none'"),
    ("X-Accel-Redirect", "/private"),
    ("Clear-Site-Data", '"cookies"'),
    ("Location", f"http://localhost:{PORT}/next"),
]
FLOOD_BYTES = 200 << 20


class App(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        if key := self.headers["Sec-WebSocket-Key"]:
            return self.upgrade(key)
        if self.path == "/flood":
            self.begin("application/octet-stream", FLOOD_BYTES)
            return self.flood(b"")
        if self.path == "/unfinished":
            self.begin("text/event-stream", 1000)
            return self.wfile.write(b"data: first\n\n")
        self.begin("text/html", len(PAGE))
        self.wfile.write(PAGE)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        told = json.dumps({"path": self.path, "body": body, **self.headers}).encode()
        self.begin("application/json", len(told))
        self.wfile.write(told)

    def begin(self, kind, size):
        self.send_response(200)
        for header in [("Content-Type", kind), ("Content-Length", size), *HEADERS]:
            self.send_header(*header)
        self.end_headers()

    def upgrade(self, key):
        digest = hashlib.sha1(f"{key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
        self.end_headers()
        self.close_connection = True
        if self.path == "/flood":
            return self.flood(b"\x82\x7f" + (1 << 20).to_bytes(8))
        while head := self.rfile.read(6):  # Short messages only.
            masked = self.rfile.read(head[1] & 127)
            text = bytes(byte ^ head[2 + at % 4] for at, byte in enumerate(masked))
            self.wfile.write(bytes([head[0], len(text)]) + text)

    def flood(self, head):
        for megabytes in range(1, (FLOOD_BYTES >> 20) + 1):
            self.wfile.write(head + bytes(1 << 20))
            Path("sent").write_text(str(megabytes))


server = ThreadingHTTPServer(("127.0.0.1", PORT), App)
if "--wait" in sys.argv or not os.fork():
    server.serve_forever()
