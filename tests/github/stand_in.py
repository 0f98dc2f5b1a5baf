"""GitHub Enterprise on loopback: real Git, and the part of its API that we call.

It refuses what GitHub refuses. `test_schemas.py` holds it to GitHub's published schemas.
"""

import hashlib
import json
import os
import re
import subprocess
import time
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode
from uuid import uuid4

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.sandboxes.git_server import GitHandler, GitServer, serving

OWNER, NAME = "acme", "shop"
TOKEN, READING_TOKEN, APP_ID = "ghp_writes0123456789", "ghp_reads0123456789", "4242"
REPO = "/repos/{owner}/{repo}"
PAGE = 2  # Far fewer than are asked for, so that a short list has pages.
MUTATIONS = {"markPullRequestReadyForReview": False, "convertPullRequestToDraft": True}


@cache
def app_key():
    return rsa.generate_private_key(65537, 2048)


def pem(key):
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(*form, serialization.NoEncryption()).decode()


class Exchange(NamedTuple):
    method: str
    route: str
    query: dict
    body: dict | None
    status: int
    answer: object


class RefusedError(Exception):
    def __init__(self, status, message):
        self.status, self.body = status, {"message": message, "documentation_url": "/docs"}


def invalid(message):
    refusal = RefusedError(422, "Validation Failed")
    refusal.body["errors"] = [{"resource": "PullRequest", "code": "custom", "message": message}]
    return refusal


class Handler(GitHandler):
    def do_GET(self):  # noqa: N802
        if not self.path.startswith("/api/"):
            return super().do_GET()
        path, _, query = self.path.removeprefix("/api").removeprefix("/v3").partition("?")
        self.query, self.extra, self.route = dict(parse_qsl(query)), {}, path
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        try:
            status, answer = self.dispatch(path)
        except RefusedError as refusal:
            status, answer = refusal.status, refusal.body
        content = json.dumps(answer).encode()
        if self.command == "GET" and status == 200:
            self.extra["ETag"] = f'W/"{hashlib.sha256(content).hexdigest()}"'
            if self.headers["If-None-Match"] == self.extra["ETag"]:
                status, answer, content = 304, None, b""
        exchange = Exchange(self.command, self.route, self.query, self.body, status, answer)
        self.server.exchanges.append(exchange)
        return self.answer(status, content, self.extra.items())

    do_POST = do_PATCH = do_GET  # noqa: N815

    def dispatch(self, path):
        for (method, route), work in ROUTES.items():
            pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", route.replace("{branch}", "(?P<at>.+)"))
            if method == self.command and (found := re.fullmatch(pattern, path)):
                self.route, parts = route, found.groupdict()
                self.admit(as_app="installation" in route)
                if (parts.pop("owner", OWNER), parts.pop("repo", NAME)) == (OWNER, NAME):
                    return work(self, *map(unquote, parts.values()))
        raise RefusedError(404, "Not Found")

    def admit(self, as_app):
        server, self.token = self.server, self.headers["Authorization"].removeprefix("Bearer ")
        if not self.headers["User-Agent"]:
            raise RefusedError(403, "Please make sure your request has a User-Agent header")
        if server.limits:
            status, message, self.extra = server.limits.pop(0)
            refusal = RefusedError(status, message)
            if status == 200:
                refusal.body = {"errors": [{"type": "RATE_LIMITED", "message": message}]}
            raise refusal
        if as_app:
            try:
                key = jwt.Key.load(app_key().public_key(), "RS256")
                claims = jwt.decode(self.token, key, ["RS256"], issuer=APP_ID)
            except jwt.PyJWTError:
                raise RefusedError(401, "A JSON web token could not be decoded") from None
            if claims["exp"] > time.time() + 600:
                raise RefusedError(401, "'Expiration time' claim ('exp') is too far in the future")
        elif self.token not in (server.tokens[OWNER], READING_TOKEN):
            raise RefusedError(401, "Bad credentials")
        elif self.token == READING_TOKEN and self.command != "GET":
            raise RefusedError(403, "Resource not accessible by personal access token")

    def installation(self):
        return 200, {"id": 7}

    def access_token(self, installation):
        if installation != "7" or self.body["repositories"] != [NAME]:
            raise RefusedError(422, "There is at least one repository that is not accessible")
        token = self.server.tokens[OWNER] = f"ghs_{uuid4().hex}"
        expiry = datetime.now(UTC) + timedelta(hours=1)
        return 201, {"token": token, "expires_at": f"{expiry:%Y-%m-%dT%H:%M:%SZ}"}

    def repository(self):
        rights = {"admin": False, "pull": True, "push": self.token == TOKEN}
        return 200, {"default_branch": "main", "archived": False, "permissions": rights}

    def branch(self, name):
        if not self.server.tip(name):
            raise RefusedError(404, "Branch not found")
        return 200, {"name": name}

    def pulls(self):
        # A head without its owner is ignored, as on GitHub.
        owner, _, head = self.query.get("head", "").rpartition(":")
        found = [
            {name: value for name, value in pull.items() if name != "merged"}
            for pull in reversed(self.server.pulls)
            if self.query.get("state", "open") in ("all", pull["state"])
            if not owner or (owner, head) == (OWNER, pull["head"]["ref"])
        ]
        page = int(self.query.get("page", 1))
        if len(found) > page * PAGE:
            query = urlencode(self.query | {"page": page + 1})
            url = f"http://{self.server.host}{self.path.partition('?')[0]}?{query}"
            self.extra["Link"] = f'<{url}>; rel="next"'
        return 200, found[(page - 1) * PAGE : page * PAGE]

    def create(self):
        server, head, base = self.server, self.body["head"], self.body["base"]
        if not (self.body.get("title") and server.tip(head) and server.tip(base)):
            raise invalid("The title, head or base is invalid")
        if not server.run("rev-list", f"{base}..{head}"):
            raise invalid(f"No commits between {base} and {head}")
        same = {"state": "open", "head": {"ref": head}, "base": {"ref": base}}
        if any(pull | same == pull for pull in server.pulls):
            raise invalid(f"A pull request already exists for {OWNER}:{head}.")
        return 201, server.add_pull(**self.body)

    def pull(self, number):
        if not 0 < int(number) <= len(self.server.pulls):
            raise RefusedError(404, "Not Found")
        return 200, dict(self.server.pulls[int(number) - 1])

    def update(self, number):
        self.pull(number)
        editable = {name: self.body[name] for name in ("title", "body") if name in self.body}
        self.server.pulls[int(number) - 1].update(editable)  # `draft` is silently ignored.
        return self.pull(number)

    def graphql(self):
        (name,) = (name for name in MUTATIONS if name in self.body["query"])
        wanted = self.body["variables"]["id"]
        pull = next((each for each in self.server.pulls if each["node_id"] == wanted), None)
        if pull is None or pull["state"] != "open":
            error = {"type": "UNPROCESSABLE", "message": "The pull request is closed."}
            return 200, {"data": {name: None}, "errors": [error]}
        pull["draft"] = MUTATIONS[name]
        return 200, {"data": {name: {"pullRequest": {"isDraft": pull["draft"]}}}}


ROUTES = {
    ("GET", f"{REPO}/installation"): Handler.installation,
    ("POST", "/app/installations/{installation_id}/access_tokens"): Handler.access_token,
    ("GET", REPO): Handler.repository,
    ("GET", f"{REPO}/branches/{{branch}}"): Handler.branch,
    ("GET", f"{REPO}/pulls"): Handler.pulls,
    ("POST", f"{REPO}/pulls"): Handler.create,
    ("GET", f"{REPO}/pulls/{{pull_number}}"): Handler.pull,
    ("PATCH", f"{REPO}/pulls/{{pull_number}}"): Handler.update,
    ("POST", "/graphql"): Handler.graphql,
}


class StandIn(GitServer):
    def __init__(self, folder):
        super().__init__(folder)
        self.RequestHandlerClass = Handler
        self.address = self.add(f"{OWNER}/{NAME}", {"README.md": "Shop\n"}).removesuffix(".git")
        self.tokens[OWNER] = TOKEN
        self.run("config", "http.receivepack", "true")
        self.pulls, self.exchanges = [], []
        self.limits = []  # The status, message and headers that the next calls are refused with.

    def run(self, *words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        where = {"cwd": self.folder / OWNER / f"{NAME}.git", "env": {"PATH": os.defpath}}
        ran = subprocess.run([self.git, *identity, *words], **where, capture_output=True, text=True)
        return ran.stdout.strip()

    def tip(self, branch):
        return self.run("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")

    def add_pull(self, head, base="main", title="Other work", body=None, draft=False):
        number = len(self.pulls) + 1
        self.pulls.append(
            {"number": number, "node_id": f"PR_{number}", "title": title, "body": body}
            | {"head": {"ref": head}, "base": {"ref": base}, "draft": draft}
            | {"state": "open", "merged": False, "merged_at": None}
        )
        return dict(self.pulls[-1])

    def merge(self, number):
        pull = self.pulls[number - 1]
        assert not pull["draft"], "A draft cannot be merged."
        self.run("merge", pull["head"]["ref"])
        pull.update(state="closed", merged=True, merged_at="2030-01-01T00:00:00Z")


@pytest.fixture
def github(tmp_path):
    with serving(StandIn(tmp_path / "github")) as server:
        yield server
