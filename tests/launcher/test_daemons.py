"""Programs that the product adds to those that `up` supervises."""

import sys

import psutil
import pytest

from core import daemons
from core.errors import RefusalError
from cubeplex.launcher.processes import is_alive
from tests.services import wait_until
from tests.stack import Stack

GREETER = [sys.executable, "-uc", "import os, signal; print(os.environ['WORD']); signal.pause()"]


def call(stack, expression):
    status, output, errors = stack.run("-c", f"from core.daemons import *; print({expression})")
    assert status == 0, errors
    return output


def test_a_daemon_is_restarted_replaced_remembered_and_dismissed():
    def greet(word):
        call(stack, f"keep_running('greeter', {GREETER!r}, {{'WORD': {word!r}}})")
        wait_until(lambda: word in call(stack, "log_tail('greeter')"), explain=stack.logs)
        return psutil.Process(stack.pid("greeter"))

    with Stack() as stack:
        first = greet("100% hello")
        assert greet("100% hello") == first

        call(stack, "keep_running('absent', ['/no/such/program'])")
        wait_until(lambda: "Could not start absent" in stack.terminal(), explain=stack.logs)

        second = greet("goodbye")
        assert not is_alive(first)

        assert stack.kill("greeter") == second.pid
        third = psutil.Process(stack.pid("greeter"))

        stack.stop()
        assert not is_alive(third)
        stack.start()
        fourth = psutil.Process(stack.pid("greeter"))

        call(stack, "dismiss('greeter'), dismiss('absent')")
        wait_until(lambda: not is_alive(fourth))
        assert call(stack, "wanted()") == "{}\n"
        assert stack.is_healthy()


def test_adding_one_needs_a_running_launcher():
    with pytest.raises(RefusalError, match="bin/start"):
        daemons.keep_running("greeter", GREETER)
    assert daemons.wanted() == {}


@pytest.mark.parametrize("name", ["postgres", "../up", ""])
def test_a_name_cannot_be_a_services_or_a_path(name):
    with pytest.raises(ValueError, match="cannot name"):
        daemons.keep_running(name, GREETER)
