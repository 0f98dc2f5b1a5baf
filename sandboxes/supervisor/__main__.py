"""Starts the supervisor: `python -m sandboxes.supervisor LISTENER_FD IDLE_SECONDS`."""

import socket
import sys

from sandboxes.supervisor import processes
from sandboxes.supervisor.server import Server

processes.become_init()
Server(socket.socket(fileno=int(sys.argv[1])), idle_seconds=float(sys.argv[2])).serve()
