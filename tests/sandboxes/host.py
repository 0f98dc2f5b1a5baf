"""A pytest plugin that runs a real sandbox host for the test home."""

import os
import socket
import subprocess
import sys
import uuid

import pytest

from core import home
from sandboxes import toolbox
from sandboxes.client import HOST_SOCKET, Sandbox
from sandboxes.instances import Instance, stop_all
from tests.services import wait_until


def database_url():
    name = "_".join(filter(None, ["test_postgres", os.environ.get("PYTEST_XDIST_WORKER")]))
    return home.DATABASE_URL.replace("/postgres?", f"/{name}?")


class SandboxHost:
    def start(self, *arguments, **variables):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "sandboxes.sandboxd", *arguments],
            env=os.environ | {"DATABASE_URL": database_url()} | variables,
        )
        wait_until(self._listens)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        assert self.process.poll() is None, "The sandbox host exited as it started."
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(HOST_SOCKET)) == 0


@pytest.fixture(scope="session")
def sandbox_host():
    """The running host. A test that kills it must start it again."""
    toolbox.prepare()
    host = SandboxHost()
    host.start()
    yield host
    host.kill()
    stop_all()


@pytest.fixture
def sandbox(sandbox_host):
    """A new, empty sandbox, which has not been woken."""
    sandbox = Sandbox(str(uuid.uuid4()))
    yield sandbox
    Instance(sandbox.key).end()
