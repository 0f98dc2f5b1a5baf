"""One of everything, made by one person, and a valid request for each endpoint."""

import io
import re
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from agents.connectors.models import Connector
from providers.models import Model, Provider
from sandboxes.models import AllowedHost, PrivateHost
from sandboxes.network.presets import PRESETS
from tests.artifacts.test_attachments import upload
from tests.factories import MemberFactory
from tests.scripted import call, script
from tests.services import wait_until
from workspaces.models import ServerFolder, Token

SECRET = "classified"  # In the name or text of whatever a list might give away.


class World:
    def __init__(self, creator, admin):
        self.creator, self.workspace = creator, creator.workspace_id
        self.ids = {"workspaces": self.workspace, "uploads": uuid4(), "parts": 0, "artifacts": 1}
        self._make_conversations()
        self._make_settings(admin)
        listed = ("conversations", "projects", "imports", "shares", "tokens", "workspaces")
        self.telltales = [SECRET, *(str(self.ids[name]) for name in listed)]

    def path(self, route):
        """Fill in each id, which the part before it names."""
        return re.sub(r"([\w-]+)/\*", lambda part: f"{part[1]}/{self.ids[part[1]]}", route)

    def query(self, route):
        if route.endswith(("files/", "files/archive/")):
            return {}
        return {"workspace": self.workspace, "path": "a.txt", "offset": 0}

    def body(self, method, route):
        """Most endpoints ignore what they do not know, so one body serves them."""
        if (method, route) == ("POST", "files/"):
            return {"workspace": self.workspace, "file": SimpleUploadedFile("a.txt", b"a")}
        if route.endswith("tokens/"):
            return {"workspace": self.workspace, "name": "a"}
        return {
            **{"workspace": self.workspace, "name": "a", "text": "a", "size": 0, "position": 0},
            **{"role": "member", "email": "new@example.com", "decision": "deny", "entry": 1},
            "repository": {"address": "nowhere"},  # Not valid, so that nothing is asked.
            **{"prompt": "a", "trigger": "webhook"},
            "browser": None,  # Not valid, so that no desktop is started.
            **{"path": "a.txt", "version": "stale"},
        } | ({"size": 9} if route == "imports/" else {})

    def _make_conversations(self):
        creator, ids = self.creator, self.ids
        ids["projects"] = creator.post("projects/", workspace=self.workspace, name=SECRET)["id"]
        ids["conversations"] = chat = creator.start(
            title=SECRET, permissions="auto", project=ids["projects"]
        )
        Model.objects.update(reads_images=True)
        Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
        ids["files"] = upload(creator, "a.png", picture.getvalue())
        steps = [
            call("bash", command=f"echo {SECRET} | tee a.txt"),
            call("bash", command=f"echo {SECRET}", background=True),
            call("present", path="a.txt", title=SECRET),
            call("delegate", name=SECRET, prompt=SECRET),
        ]
        creator.talk(chat, script({"calls": steps}, SECRET), files=[ids["files"]])
        wait_until(lambda: creator.entries(chat, "task"))
        creator.wait_idle(chat)
        ids["calls"], ids["tasks"], _ = (e["number"] for e in creator.entries(chat, "tool")[:3])
        ids["subagents"] = creator.entries(chat, "tool")[3]["number"]
        ids["turns"] = creator.entries(chat, "outcome")[0]["number"]
        creator.do("PUT", self.path("conversations/*/turns/*/bookmark/"))
        ids["shares"] = creator.post(self.path("conversations/*/shares/"))["id"]
        question = call("ask", questions=[{"question": SECRET, "options": ["Yes", "No"]}])
        run = creator.talk(chat, script({"calls": [question]}))
        ids["runs"], ids["cards"] = run["id"], run["cards"][0]["id"]
        ids["queue"] = creator.post(self.path("conversations/*/messages/"), text="/compact")["id"]
        creator.post(f"conversations/{creator.start(title=SECRET)}/archive/")

    def _make_settings(self, admin):
        creator, ids, workspace = self.creator, self.ids, self.creator.workspace
        ids["imports"] = creator.post("imports/", workspace=self.workspace, size=9)["id"]
        memory = {"workspace": self.workspace, "project": ids["projects"], "text": SECRET}
        ids["memories"] = creator.post("memories/", **memory)["id"]
        hook = {"workspace": self.workspace, "name": SECRET, "prompt": "a", "trigger": "webhook"}
        ids["automations"] = creator.post("automations/", **hook)["id"]
        ids["tokens"] = Token.objects.get(user=creator.user).pk
        services = self.path("workspaces/*/service-tokens/")
        ids["service-tokens"] = admin.post(services, name="CI")["id"]
        ids["members"] = MemberFactory(workspace=workspace).user_id
        invitations = self.path("workspaces/*/invitations/")
        ids["invitations"] = admin.post(invitations, email="a@example.com", role="member")["id"]
        ids["allowed-hosts"] = AllowedHost.objects.create(workspace=workspace, host="a.test").pk
        ids["private-hosts"] = PrivateHost.objects.create(host="b.test").pk
        ids["skills"] = "data-analysis"
        off = {"name": SECRET, "url": "https://a.test/", "auth": "personal_key", "enabled": False}
        ids["connectors"] = Connector.objects.create(workspace=workspace, **off).pk
        hook = {"url": "https://a.test/", "events": ["run.failed"]}
        ids["webhooks"] = creator.post(self.path("workspaces/*/webhooks/"), **hook)["id"]
        ids["deliveries"] = creator.post(self.path("workspaces/*/webhooks/*/test/"))["id"]
        ids["network-presets"] = next(iter(PRESETS))
        ids["folders"] = ServerFolder.objects.create(workspace=workspace, path="/nowhere").pk
        ids["providers"], ids["models"] = Provider.objects.get().pk, Model.objects.get().pk
