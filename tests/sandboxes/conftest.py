import uuid

import pytest

from sandboxes.client import Sandbox
from sandboxes.instances import Instance
from tests.factories import MemberFactory
from tests.people import Person


@pytest.fixture
def host(sandbox_host):
    """The host, put back as it was after the test."""
    yield sandbox_host
    sandbox_host.kill()
    sandbox_host.start()


@pytest.fixture
def admin(transactional_db):
    """A site admin who owns a workspace."""
    return Person(MemberFactory(role="owner", user__site_admin=True))


@pytest.fixture
def theirs(admin, sandbox_host):
    """A new sandbox in the admin's workspace."""
    sandbox = Sandbox(str(uuid.uuid4()), workspace_id=admin.workspace_id)
    yield sandbox
    Instance(sandbox.key).end()
