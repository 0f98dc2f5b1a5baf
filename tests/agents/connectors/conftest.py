import pytest

from agents.connectors import credentials
from sandboxes.models import PrivateHost
from tests.agents.connectors.servers import McpServer


@pytest.fixture
def serve(worker):
    """Starts a server, and lists it as a private host that may be reached."""
    servers = []

    def start(*args, **options):
        servers.append(server := McpServer(*args, **options))
        PrivateHost.objects.create(host=f"127.0.0.1:{server.port}")
        return server

    yield start
    worker.shut_down()
    for server in servers:
        server.stop()


@pytest.fixture
def sign_in_worker(loop, monkeypatch):
    """Has the test's worker answer `jobs.ask`."""
    monkeypatch.setattr(
        "core.jobs.ask", lambda _, *args, timeout: loop.run(credentials.take_step(*args))
    )
