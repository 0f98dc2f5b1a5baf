"""A pytest plugin that runs the real `manage.py up`, in a home and on a port of its own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from signal import SIGKILL, SIGTERM

import psutil
import pytest

from cubeplex.launcher import ROOT, processes
from tests.services import wait_until

SERVICES = ("daphne", "worker", "beat", "sandboxd", "valkey", "postgres")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Stack:
    """One installation. As a context manager, it is healthy inside and deleted afterwards.

    Keyword arguments are added to its environment. Provider keys are not inherited.
    """

    def __init__(self, **env):
        self.folder = Path(tempfile.mkdtemp(prefix="cubeplex-stack-"))
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name != "DJANGO_SETTINGS_MODULE" and not name.endswith("_API_KEY")
        }
        own = {"CUBEPLEX_HOME": str(self.folder / "home"), "CUBEPLEX_PORT": str(free_port())}
        self.env = inherited | own | env
        self.home = Path(self.env["CUBEPLEX_HOME"])
        self.port = int(self.env["CUBEPLEX_PORT"])
        self.url = f"http://127.0.0.1:{self.port}"
        self.launcher = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.remove()
            raise
        return self

    def __exit__(self, *_):
        self.remove()

    def start(self):
        with (self.folder / "terminal").open("w") as terminal:
            self.launcher = self.python("manage.py", "up", stdout=terminal, stderr=terminal)
        # The first start on a machine downloads its programs.
        self._wait(lambda: "is running at" in self.terminal(), timeout=600)

    def stop(self, signal=SIGTERM):
        """Signal the launcher and return its exit status. The home stays, for another `start`."""
        self.launcher.send_signal(signal)
        return self.launcher.wait(60)

    def remove(self):
        if self.launcher and self.launcher.poll() is None:
            descendants = self.descendants()
            with suppress(subprocess.TimeoutExpired):
                self.stop()
            self.launcher.kill()
            processes.kill(descendants)
        if self.home.is_dir() and not (self.home / "run").exists():
            shutil.rmtree(self.setting("SOCKETS"), ignore_errors=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def python(self, *args, **options):
        """Start Python in this installation's environment."""
        argv = [sys.executable, *args]
        return subprocess.Popen(argv, cwd=ROOT, env=self.env, text=True, **options)

    def run(self, *args):
        """Run Python to its end, and return its exit status, stdout and stderr."""
        with self.python(*args, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                output, errors = process.communicate(timeout=100)
            finally:
                process.terminate()
        return process.returncode, output, errors

    def manage(self, *args):
        """Run a management command, which must succeed, and return what it printed."""
        status, output, errors = self.run("manage.py", *args)
        assert status == 0, output + errors
        return output

    def setting(self, name):
        """Return a value of `core.home`, such as DATABASE_URL, as this installation sees it."""
        status, output, errors = self.run("-c", f"from core import home; print(home.{name})")
        assert status == 0, errors
        return output.strip()

    def pid(self, name):
        """Return the pid of one of SERVICES or of an added daemon, once it is running."""
        # The launcher's own child may be a wrapper around PostgreSQL.
        file = "postgres/postmaster.pid" if name == "postgres" else f"pids/{name}"

        def running():
            with suppress(FileNotFoundError, IndexError, psutil.NoSuchProcess):
                process = psutil.Process(int((self.home / file).read_text().split()[0]))
                return processes.is_alive(process) and process.pid

        return self._wait(running)

    def kill(self, name, signal=SIGKILL):
        """Signal a service and return its pid. After SIGKILL it has gone when this returns."""
        process = psutil.Process(self.pid(name))
        process.send_signal(signal)
        if signal == SIGKILL:
            processes.wait([process], timeout=10)
        return process.pid

    def descendants(self):
        return psutil.Process(self.launcher.pid).children(recursive=True)

    def is_healthy(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=5)
        with closing(connection), suppress(OSError, HTTPException):
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        return False

    def wait_healthy(self, timeout=60):
        self._wait(self.is_healthy, timeout)

    def terminal(self):
        """Return what the latest `up` has printed."""
        return (self.folder / "terminal").read_text()

    def logs(self):
        """Return the terminal and every service's log."""
        paths = [self.folder / "terminal", *sorted(self.home.glob("logs/*.log"))]
        return "\n".join(f"== {path.name}\n{path.read_text(errors='replace')}" for path in paths)

    def _wait(self, condition, timeout=60):
        def while_up():
            assert self.launcher.poll() is None, f"`up` has ended.\n{self.logs()}"
            return condition()

        return wait_until(while_up, timeout=timeout, explain=self.logs)


@pytest.fixture(scope="session")
def stack():
    with Stack() as running:
        yield running
