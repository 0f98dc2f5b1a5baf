"""Runs `fuzz.py` in a network namespace that has only loopback."""

import subprocess
import sys

import pytest

from core.programs import program
from cubeplex.launcher import ROOT
from sandboxes import toolbox


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_every_answer_fits_the_schema_and_none_is_a_fault():
    program("postgres"), program("valkey-server"), toolbox.prepare()  # These may download.
    offline = [program("bwrap"), "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
    fuzz = [sys.executable, "-m", "pytest", "tests/api/fuzz.py", "-qs", "--tb=short", "--timeout=0"]
    assert subprocess.run([*offline, *fuzz], cwd=ROOT).returncode == 0
