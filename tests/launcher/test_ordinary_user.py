"""When the tests run as root, `up` is also tried as an ordinary user."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from core import home, unprivileged
from core.programs import program
from cubeplex.launcher import ROOT
from cubeplex.launcher.processes import is_alive
from sandboxes import toolbox
from tests.stack import Stack


class OrdinaryStack(Stack):
    def python(self, *args, **options):
        os.chown(self.folder, *unprivileged.OWNER)
        argv = unprivileged.command(
            ["env", "-C", ROOT, sys.executable, *args],
            readable=[Path(sys.base_prefix), Path(sys.prefix), ROOT, home.CACHE],
            writable=[self.folder],
        )
        return subprocess.Popen(argv, env=self.env, text=True, **options)

    def stop(self):
        """Signal `up` itself, which may be behind a wrapper."""
        psutil.Process(self.pid("daphne")).parent().terminate()
        return self.launcher.wait(60)


@pytest.mark.skipif(not unprivileged.OWNER, reason="All the other tests are an ordinary user's.")
def test_an_ordinary_user_starts_recovers_and_stops(services):
    # The user borrows our cache, read-only, so it must hold everything already.
    toolbox.prepare()
    program("bwrap")
    with OrdinaryStack(XDG_CACHE_HOME=str(home.CACHE.parent)) as stack:
        assert psutil.Process(stack.pid("daphne")).uids().real == unprivileged.OWNER.uid
        assert stack.kill("postgres") != stack.pid("postgres")
        stack.wait_healthy()
        running = stack.descendants()
        assert stack.stop() == 0
        assert not any(map(is_alive, running))
