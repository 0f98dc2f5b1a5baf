"""Gives tests the `scripted` fixture."""

import pytest

from tests.scripted.server import Scripted


@pytest.fixture(scope="session")
def scripted_server():
    """The server itself, for fixtures that outlive a test and need its address."""
    with Scripted().running() as server:
        yield server


@pytest.fixture
def scripted(scripted_server):
    """The server with a clean slate. The test fails if it is sent an invalid request."""
    scripted_server.reset()
    yield scripted_server
    for gate in list(scripted_server.held):
        scripted_server.open_gate(gate)
    refusals = [request.refusal for request in scripted_server.requests if request.refusal]
    assert not refusals, f"A real provider would have refused: {refusals}"
