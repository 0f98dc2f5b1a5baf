import pytest
from django.test import Client

from tests.factories import UserFactory


class Admin:
    """A site admin in Django admin."""

    def __init__(self):
        self.client = Client()
        self.client.force_login(UserFactory(site_admin=True))

    def page(self, kind, query=""):
        return self.client.get(self.address(kind) + query).text

    def act(self, kind, action, *ids, **more):
        form = {"action": action, "_selected_action": ids, **more}
        return self.client.post(self.address(kind), form, follow=True).text

    def address(self, kind):
        return f"/admin/{'workspaces' if kind == 'project' else 'conversations'}/{kind}/"


@pytest.fixture
def admin(transactional_db):
    return Admin()
