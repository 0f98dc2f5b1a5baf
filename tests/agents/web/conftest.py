"""A site admin, and the stand-in for what is outside."""

import pytest

from tests.agents.web.outside import Outside
from tests.factories import MemberFactory
from tests.people import Person


@pytest.fixture
def outside():
    with Outside().running() as server:
        yield server


@pytest.fixture
def admin(transactional_db):
    return Person(MemberFactory(user__site_admin=True))


@pytest.fixture
def searxng(admin, outside):
    admin.post("site/private-hosts/", host=outside.host)
    fields = {"api": "searxng", "base_url": f"{outside.url}/searxng"}
    return admin.do("PUT", "site/services/search/", fields)
