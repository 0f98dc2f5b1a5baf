"""Holds our calls, and the stand-in's answers, to the schemas that GitHub publishes on npm."""

import json
import subprocess
import tarfile

import pytest
from asgiref.sync import async_to_sync
from graphql import build_schema, execute_sync, parse, validate
from jsonschema import Draft4Validator

from conversations.pulls import actions, records
from conversations.pulls.following import reread_due
from tests.github.conftest import start_project
from tests.github.stand_in import APP_ID, ROUTES, app_key, pem
from workspaces.github.answers import GitHubError
from workspaces.github.models import Repository

pytestmark = pytest.mark.slow

OPENAPI, GRAPHQL = "@octokit/openapi@24.0.0", "@octokit/graphql-schema@16.0.0"
# GitHub can give these to any call, and lists them for few.
UNLISTED = {401, 404}


def published(folder, package, wanted):
    argv = ["npm", "pack", "--silent", package]
    name = subprocess.run(argv, cwd=folder, check=True, capture_output=True, text=True).stdout
    with tarfile.open(folder / name.strip()) as archive:
        return [archive.extractfile(each).read() for each in archive if wanted(each.name)]


def check(value, schema, api, *, partial):
    """The stand-in may leave fields out. Nobody may make one up, or give one another type."""
    while "$ref" in schema:
        schema = follow(schema, api)
    if value is None:
        assert schema.get("nullable")
    elif isinstance(value, dict):
        assert partial or set(schema.get("required", ())) <= set(value)
        for name in value:
            check(value[name], schema["properties"][name], api, partial=partial)
    elif isinstance(value, list):
        for item in value:
            check(item, schema["items"], api, partial=partial)
    else:
        Draft4Validator(schema).validate(value)


def follow(node, api):
    if "$ref" not in node:
        return node
    _, _, kind, name = node["$ref"].split("/")
    return api["components"][kind][name]


def check_rest(exchange, api):
    operation = api["paths"][exchange.route][exchange.method.lower()]
    parameters = [follow(each, api) for each in operation["parameters"]]
    allowed = {each["name"]: each["schema"] for each in parameters if each["in"] == "query"}
    for name, value in exchange.query.items():
        check(int(value) if value.isdecimal() else value, allowed[name], api, partial=False)
    if exchange.body is not None:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        check(exchange.body, schema, api, partial=False)
    if exchange.status not in UNLISTED:
        response = follow(operation["responses"][str(exchange.status)], api)
        if exchange.answer is not None:
            schema = response["content"]["application/json"]["schema"]
            check(exchange.answer, schema, api, partial=True)


def check_graphql(exchange, schema):
    document, data = parse(exchange.body["query"]), exchange.answer["data"]
    assert validate(schema, document) == []
    replayed = execute_sync(schema, document, data, variable_values=exchange.body["variables"])
    assert (replayed.errors, replayed.data) == (None, data)


def test_every_call_and_answer_fits_githubs_schemas(person, github, reachable, tmp_path):
    project = start_project(person, github, app_id=APP_ID, private_key=pem(app_key()))[1]["id"]
    chat, repository = person.start(project=project), Repository.objects.get()
    fields = {"head": "work", "base": "main", "title": "Work", "body": "Why."}
    github.run("branch", "work")
    with pytest.raises(GitHubError, match="No commits between main and work"):
        async_to_sync(actions.open_draft)(chat, repository, **fields)
    github.run("branch", "-f", "work", github.run("commit-tree", "main:", "-p", "main", "-m", "A"))
    async_to_sync(actions.open_draft)(chat, repository, **fields)
    async_to_sync(actions.describe)(records.find(chat), title="More", body="Because.")
    async_to_sync(actions.find_open)(chat, repository, "work")
    reread_due()
    for verb in ("ready", "resume", "ready"):
        person.post(f"conversations/{chat}/pull-request/{verb}/")
    github.merge(1)
    assert person.ask("POST", f"conversations/{chat}/pull-request/resume/")[0] == 409
    assert {(each.method, each.route) for each in github.exchanges} == set(ROUTES)

    def is_whole(name):
        hosted = name.endswith(("/api.github.com.json", "/ghec.json"))
        return hosted or ("/ghes-" in name and name.endswith(".json") and "deref" not in name)

    (text,) = published(tmp_path, GRAPHQL, lambda name: name.endswith("/schema.graphql"))
    schema, apis = build_schema(text.decode(), assume_valid=True), []
    for api in map(json.loads, published(tmp_path, OPENAPI, is_whole)):
        apis.append(api["info"])
        for exchange in github.exchanges:
            if exchange.route == "/graphql":
                check_graphql(exchange, schema)
            else:
                check_rest(exchange, api)
    assert len(apis) > 2
