import pytest
from django.test import Client

from core.errors import RefusalError
from core.hosts import destination
from sandboxes.models import PrivateHost
from sandboxes.network.rules import Rulebook, Rules
from tests.sandboxes.host import database_url


def test_admins_change_the_list_members_read_it_and_outsiders_see_nothing(
    person, teammate, outsider
):
    hosts = f"workspaces/{person.workspace_id}/allowed-hosts/"
    assert person.get(hosts)["results"] == []

    added = person.post(hosts, host="https://Example.com/docs")

    assert person.post(hosts, host="example.com") == added
    assert teammate.get(hosts)["results"] == [{"id": added["id"], "host": "example.com"}]
    assert person.ask("POST", hosts, {"host": "*"})[1]["code"] == "invalid_host"
    preset = f"workspaces/{person.workspace_id}/network-presets/github/"
    for other, status in ((teammate, 403), (outsider, 404)):
        assert other.ask("POST", hosts, {"host": "example.org"})[0] == status
        assert other.ask("DELETE", f"{hosts}{added['id']}/")[0] == status
        assert other.ask("PATCH", preset, {"enabled": True})[0] == status
    assert outsider.ask("GET", hosts)[0] == 404
    own = f"workspaces/{outsider.workspace_id}/allowed-hosts/"
    assert outsider.ask("DELETE", f"{own}{added['id']}/")[0] == 404


def test_a_preset_adds_its_hosts_for_one_workspace(person, outsider, loop, monkeypatch):
    monkeypatch.setattr("core.home.DATABASE_URL", database_url())
    presets, rulebook = f"workspaces/{person.workspace_id}/network-presets/", Rulebook()

    def allowed(someone):
        return loop.run(rulebook.read(someone.workspace_id)).allowed

    github = person.do("PATCH", f"{presets}github/", {"enabled": True})

    assert [each for each in person.get(presets)["results"] if each["enabled"]] == [github]
    assert (allowed(person), allowed(outsider)) == (github["hosts"], [])
    person.do("PATCH", f"{presets}github/", {"enabled": False})
    assert allowed(person) == []
    assert person.ask("PATCH", f"{presets}other/", {"enabled": True})[0] == 404


def test_a_refusal_names_the_preset_that_would_help():
    with pytest.raises(RefusalError, match='turn on "GitHub"'):
        Rules([], []).require_allowed(destination("api.github.com:443"))


def test_private_hosts_are_for_site_admins(person, admin):
    browser = Client()
    browser.force_login(admin.user)
    form = "/admin/sandboxes/privatehost/add/"

    assert b"Give a host" in browser.post(form, {"host": "not a host"}).content
    browser.post(form, {"host": "https://Git.example.com/"})

    (row,) = admin.get("site/private-hosts/")["results"]
    assert row["host"] == "git.example.com"
    assert person.ask("GET", "site/private-hosts/")[0] == 403
    assert person.ask("POST", "site/private-hosts/", {"host": "example.com"})[0] == 403
    admin.do("DELETE", f"site/private-hosts/{row['id']}/")
    assert not PrivateHost.objects.exists()
