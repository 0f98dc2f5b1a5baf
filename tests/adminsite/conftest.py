import pytest

from tests.factories import UserFactory


@pytest.fixture(autouse=True)
def site_admin(db, client):
    """The person that `client` is signed in as."""
    user = UserFactory(site_admin=True)
    client.force_login(user)
    return user
