"""A person using the REST API, whether of this process or of a running stack."""

import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from uuid import uuid4

from django.test import Client
from django.utils import timezone

from tests.services import wait_until
from workspaces.tokens import digest

BUSY = ("queued", "running", "stopping")


class Caller:
    """The calls that tests make all the time. `ask` is the one to use for an expected refusal."""

    workspace_id: str
    token: str

    def ask(self, method, path, body=None, **headers):
        """Return the status and the decoded answer."""
        data = (
            body if isinstance(body, bytes) else None if body is None else json.dumps(body).encode()
        )
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        status, content = self._request(method, f"/api/v1/{path}", data, headers)
        return status, json.loads(content) if content else None

    def do(self, method, path, body=None, **headers):
        status, answer = self.ask(method, path, body, **headers)
        assert status < 300, answer
        return answer

    def get(self, path):
        return self.do("GET", path)

    def post(self, path, **body):
        return self.do("POST", path, body)

    def start(self, **fields):
        """Create a conversation and return its id. It has a title, so the model writes none."""
        fields = {"workspace": self.workspace_id, "title": "A test"} | fields
        return self.post("conversations/", **fields)["id"]

    def send(self, conversation, text, **fields):
        """Send a message and return the id of the run that it started, if any."""
        return self.post(f"conversations/{conversation}/messages/", text=text, **fields)["run"]

    def wait(self, run, timeout=30):
        """Return the run once it has ended or waits for a person."""

        def settled():
            state = self.get(f"runs/{run}/")
            return state["status"] not in BUSY and state

        return wait_until(settled, timeout=timeout, explain=lambda: self.get(f"runs/{run}/"))

    def talk(self, conversation, text, **fields):
        return self.wait(self.send(conversation, text, **fields))

    def state(self, conversation):
        return self.get(f"conversations/{conversation}/")

    def entries(self, conversation, kind=None):
        """Return the entries that a person sees."""
        entries = self.state(conversation)["entries"]
        return [e for e in entries if not e["superseded"] and kind in (None, e["kind"])]

    def wait_idle(self, conversation):
        wait_until(lambda: self.state(conversation)["run"] is None)

    def queue(self, conversation):
        return [row["text"] for row in self.state(conversation)["queue"]]

    def row(self, conversation, text):
        """Return the address of the row of Up next with this text."""
        (row,) = (row for row in self.state(conversation)["queue"] if row["text"] == text)
        return f"conversations/{conversation}/queue/{row['id']}/"

    def said(self, conversation):
        """Return the texts of the messages on the timeline."""
        return [entry["text"] for entry in self.entries(conversation, "message")]

    def answer(self, card, decision="approve", **fields):
        return self.post(f"cards/{card['id']}/answer/", decision=decision, **fields)


class Person(Caller):
    def __init__(self, member):
        self.member, self.user, self.workspace = member, member.user, member.workspace
        self.workspace_id = str(member.workspace_id)
        self.token = uuid4().hex  # Made as a row, so that the audit log starts empty.
        used = timezone.now()  # So that its first use adds no query.
        self.user.tokens.create(
            name="Test", digest=digest(self.token), scopes=["all"], last_used_at=used
        )

    def _request(self, method, path, data, headers):
        answer = Client().generic(method, path, data or b"", "application/json", headers=headers)
        return answer.status_code, answer.content


class RemotePerson(Caller):
    def __init__(self, stack, email):
        self.url = stack.url
        self.token = stack.manage("adduser", email, "--token").split()[-1]
        self.workspace_id = self.get("workspaces/")["results"][0]["id"]

    def _request(self, method, path, data, headers):
        headers |= {"Content-Type": "application/json"}
        try:
            with urlopen(Request(self.url + path, data, headers, method=method)) as answer:
                return answer.status, answer.read()
        except HTTPError as error:
            return error.code, error.read()
