"""Runs the scripted model server by itself, on loopback."""

import argparse

from aiohttp import web

from tests.scripted.server import KEY, WINDOW, Scripted

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, required=True)
parser.add_argument("--window", type=int, default=WINDOW, help="in tokens of 4 characters")
parser.add_argument("--key", default=KEY, help="the API key to demand; empty for none")
options = parser.parse_args()

server = Scripted()
server.window, server.key = options.window, options.key
web.run_app(server.app(), host="127.0.0.1", port=options.port, handler_cancellation=True)
