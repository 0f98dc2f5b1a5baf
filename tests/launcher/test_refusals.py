"""What cannot start says so in one sentence."""

import socket

import pytest

from tests.stack import Stack


@pytest.fixture
def idle():
    stack = Stack()
    yield stack
    stack.remove()


def refusal(stack, *args):
    status, _, errors = stack.run("manage.py", *args)
    assert status == 1
    assert errors.count("\n") == 1, errors
    return errors


def test_a_port_in_use(idle):
    with socket.create_server(("127.0.0.1", idle.port)):
        assert f"Port {idle.port} is in use" in refusal(idle, "up")


def test_a_port_that_is_no_number(idle):
    idle.env["CUBEPLEX_PORT"] = "http"
    assert "Set CUBEPLEX_PORT to a number" in refusal(idle, "up")


def test_a_home_that_is_a_file(idle):
    idle.home.touch()
    assert "set CUBEPLEX_HOME" in refusal(idle, "up")


def test_a_command_while_nothing_is_up(idle):
    assert "start it with `bin/start`" in refusal(idle, "adduser", "ada@example.com")


def test_a_database_that_does_not_answer(idle):
    idle.env["DATABASE_URL"] = f"postgresql://someone@/nothing?host={idle.folder}"
    status, output, errors = idle.run("manage.py", "up")
    assert status == 1
    assert "check DATABASE_URL" in output
    assert "Traceback" not in output + errors
