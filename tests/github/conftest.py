"""A project that is connected to the stand-in, and pull requests in it."""

import hmac
import json

import pytest
from asgiref.sync import async_to_sync
from django.test import Client

from conversations.pulls import actions
from sandboxes.models import PrivateHost
from tests.github.stand_in import TOKEN
from workspaces.github.models import Repository

SECRET = "known to both"


def start_project(person, github, **repository):
    body = {"workspace": person.workspace_id, "name": "Shop"}
    repository = {"address": github.address} | repository
    return person.ask("POST", "github/projects/", body | {"repository": repository})


def deliver(github, number, action="closed", secret=SECRET, encode=lambda text: text):
    about = {"repository": {"html_url": github.address}, "pull_request": {"number": number}}
    body = encode(json.dumps({"action": action} | about)).encode()
    signature = f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"
    headers = {"X-Hub-Signature-256": signature, "X-GitHub-Event": "pull_request"}
    path = "/api/v1/github/webhook/"
    return Client().post(path, body, "application/json", headers=headers).status_code


def standing(person, chat):
    state = person.state(chat)
    return state["status"], state["pull_request"] and state["pull_request"]["state"]


@pytest.fixture
def reachable(github, loop):
    """`loop` closes the database threads that the client uses."""
    PrivateHost.objects.create(host=github.host)


@pytest.fixture
def project(person, github, reachable):
    status, made = start_project(person, github, token=TOKEN, webhook_secret=SECRET)
    assert status == 201, made
    return made["id"]


@pytest.fixture
def task(person, github, project):
    """A conversation with draft pull request 1, made without an agent."""
    chat = person.start(project=project)
    github.add_pull("work", draft=True)
    async_to_sync(actions.find_open)(chat, Repository.objects.get(), "work")
    return chat
