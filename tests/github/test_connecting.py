"""Connecting a project, and the client that it is checked with."""

import time

import pytest
from asgiref.sync import async_to_sync
from django.db import connection

from sandboxes.models import PrivateHost
from tests.github.conftest import start_project
from tests.github.stand_in import APP_ID, READING_TOKEN, TOKEN, app_key, pem
from workspaces.github.answers import GitHubError
from workspaces.github.client import GitHub, git_access
from workspaces.github.models import Repository
from workspaces.models import AuditRecord, Project


def test_what_is_wrong_is_named_and_nothing_is_kept(person, github, reachable):
    app = {"app_id": APP_ID, "private_key": pem(app_key())}
    elsewhere = github.address.replace("shop", "other")
    for given, status, cause in [
        ({}, 400, "either a token"),
        ({"token": TOKEN, **app}, 400, "either a token"),
        ({"token": "tøken"}, 400, "Copy it again"),
        ({"token": TOKEN, "address": "git@host:acme/shop.git"}, 400, "SSH is not supported"),
        ({"token": TOKEN, "address": f"{github.address}/tree/main"}, 400, "/OWNER/NAME"),
        ({"token": "revoked"}, 424, "Bad credentials"),
        ({"token": READING_TOKEN}, 424, "but not push"),
        ({"token": TOKEN, "address": elsewhere}, 424, "no repository acme/other"),
        ({"token": TOKEN, "base_branch": "release/9"}, 424, "no branch named “release/9”"),
        (app | {"private_key": "a key"}, 400, "whole .pem"),
        (app | {"app_id": "1"}, 424, "refused the credentials"),
        (app | {"address": elsewhere}, 424, "not installed on acme/other"),
    ]:
        answered, refusal = start_project(person, github, **given)
        assert (answered, cause in refusal["message"]) == (status, True), refusal
    PrivateHost.objects.all().delete()
    assert start_project(person, github, token=TOKEN)[1]["code"] == "private_address"
    assert not Project.objects.exists()


def test_a_connection_is_changed_and_ended_without_showing_its_secrets(person, github, task):
    path, key = f"projects/{person.state(task)['project']}/repository/", pem(app_key())
    project = path.removesuffix("repository/")
    assert person.get(project)["connected"]
    github.run("branch", "release/9")
    person.do("PUT", path, {"base_branch": "release/9"})
    shown = person.do("PUT", path, {"app_id": APP_ID, "private_key": key})["repository"]
    assert (shown["base_branch"], shown["has_webhook_secret"]) == ("release/9", True)

    def token():
        return async_to_sync(git_access)(Repository.objects.get(), [github.host]).token

    assert (first := token()) == token() == github.tokens["acme"]
    github.tokens["acme"] = "revoked"
    assert person.post(f"conversations/{task}/pull-request/ready/")["state"] == "ready"
    assert token() != first

    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM workspaces_repository")
        audited = AuditRecord.objects.filter(target_kind="repository").order_by("pk")
        stored = str([cursor.fetchall(), list(audited.values()), person.get(path)])
    assert not any(secret in stored for secret in (TOKEN, token(), key[40:80], "known to both"))
    person.do("DELETE", path)
    assert person.get(path)["repository"] is person.state(task)["pull_request"] is None
    assert not person.get(project)["connected"]
    assert [each.details["change"] for each in audited] == ["added", *["changed"] * 2, "removed"]


@pytest.mark.parametrize(
    ("address", "rest", "graphql"),
    [
        ("https://github.com/a/b", "https://api.github.com", "https://api.github.com/graphql"),
        ("https://a.ghe.com/a/b", "https://api.a.ghe.com", "https://api.a.ghe.com/graphql"),
        ("https://git.test/a/b", "https://git.test/api/v3", "https://git.test/api/graphql"),
    ],
)
def test_each_kind_of_github_has_its_own_addresses(address, rest, graphql):
    repository = Repository(address=address)
    assert (repository.api_url, repository.graphql_url) == (rest, graphql)


def test_lists_are_read_to_their_end_and_rate_limits_are_kept(github, project):
    @async_to_sync
    async def numbers(repository):
        return [each["number"] async for each in GitHub(repository, [github.host]).each("/pulls")]

    for branch in "abcde":
        github.add_pull(branch)
    github.limits = [(429, "Too many requests", {"Retry-After": "0"})]
    assert numbers(Repository.objects.get()) == [5, 4, 3, 2, 1]

    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) + 590)}
    for limit, minutes in [
        ((403, "API rate limit exceeded", spent), 10),
        ((200, "API rate limit exceeded", spent), 10),
        ((403, "You have exceeded a secondary rate limit", {"Retry-After": "120"}), 2),
        ((403, "You have exceeded a secondary rate limit", {}), 1),
    ]:
        Repository.objects.update(limited_until=None)
        github.limits, github.exchanges = [limit], []
        for _ in range(2):
            with pytest.raises(GitHubError, match=f"Try again in {minutes} min"):
                numbers(Repository.objects.get())
        assert len(github.exchanges) == 1
