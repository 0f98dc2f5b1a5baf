"""Each conversation's own branch: real Git over HTTP, and the token kept out of the sandbox."""

import base64
import os
import subprocess

import pytest
from asgiref.sync import async_to_sync

from conversations.checkouts import git
from conversations.models import Conversation
from cubeplex.tidying.erasing import finish_purges
from sandboxes.instances import Instance
from sandboxes.models import PrivateHost
from sandboxes.supervisor.protocol import RefusedError
from tests.agents.test_subagents import script
from tests.conversations.test_undo import files, last_turn, shell
from tests.scripted import call
from tests.services import wait_until
from workspaces.github.models import Repository
from workspaces.models import Project

TOKEN = "ghp_kept_outside"


class Origin:
    """The repository on the server, and a colleague who commits straight to it."""

    def __init__(self, server):
        self.server = server
        self.url = server.add("shop", {"price.txt": "10\n"}, token=TOKEN)

    def __call__(self, command):
        path = f"{self.server.git.parent}:{os.defpath}"
        names = dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "Colleague")
        return subprocess.check_output(
            ["bash", "-ec", command],
            cwd=self.server.folder / "shop.git",
            env={"PATH": path, "EMAIL": "colleague@example.com", **names},
            text=True,
        ).strip()

    def commit(self, branch, command):
        self(f"git switch -q {branch}; {command}; git add -A; git commit -qm Theirs")
        self("git switch -q main")


@pytest.fixture
def origin(git_server):
    PrivateHost.objects.create(host=git_server.host)
    return Origin(git_server)


@pytest.fixture
def project(person, origin, worker):
    project = Project.objects.create(
        workspace=person.workspace,
        creator=person.user,
        name="Shop",
        setup_script='echo "$GREETING" >> ~/set-up',
        secrets='{"GREETING": "hi"}',
    )
    address = origin.url.removesuffix(".git")
    Repository.objects.create(project=project, address=address, base_branch="main", token=TOKEN)
    return str(project.pk)


def checkout(chat):
    return Conversation.objects.get(pk=chat).checkout


def push(chat):
    return async_to_sync(git.push)(checkout(chat))


def doing(command):
    return script({"calls": [call("bash", command=command)]}, "Done.")


def sync(person, chat):
    """Return the turn's last reply."""
    person.post(f"conversations/{chat}/sync/")
    person.wait_idle(chat)
    return Conversation.objects.get(pk=chat).entries.filter(kind="reply").latest("number").text


def test_two_conversations_work_at_once_each_on_its_own_checkout(person, project, origin):
    one, two = (person.start(project=project, permissions="auto") for _ in range(2))
    person.talk(one, script("Hello."))
    assert origin.server.tokens_seen == []

    holding = "echo 11 > price.txt; until [ -e ~/go ]; do sleep 0.02; done; git commit -qam Up"
    person.post(f"conversations/{one}/messages/", text=doing(holding))
    wait_until(lambda: [e for e in person.entries(one, "tool") if e["status"] == "running"])
    helper = call("delegate", name="Prices", prompt=doing("echo 12 > price.txt"))
    person.talk(two, script({"calls": [helper]}, "Done."))
    person.wait_idle(two)
    turn = last_turn(person, two)
    assert files(person, turn)["price.txt"]["patch"].endswith("-10\n+12\n")
    fork = person.post(f"conversations/{two}/fork/")["id"]
    person.post(f"{turn}undo/")
    assert person.entries(one, "tool")[0]["status"] == "running"
    queued = person.post(f"conversations/{one}/sync/")
    assert (queued["run"], person.post(f"conversations/{one}/sync/")) == (None, queued)
    shell(one, "touch ~/go")
    wait_until(lambda: len(person.entries(one, "outcome")) == 3)

    person.get(f"conversations/{fork}/files/")
    look = "cat price.txt ~/set-up; git branch --show-current"
    branches = [person.get(f"conversations/{c}/checkout/")["branch"] for c in (one, two, fork)]
    assert len(set(branches)) == 3
    for chat, price, branch in zip((one, two, fork), ("11", "10", "12"), branches, strict=True):
        assert shell(chat, look).split() == [price, "hi", branch]
    assert shell(one, "git log -1 --format=%an").strip() == f"{person.user.name} (via CubePlex)"

    first = checkout(two)
    person.do("PATCH", f"conversations/{two}/", {"project": None})
    assert (checkout(two), shell(two, "ls")) == (None, "")
    person.do("PATCH", f"conversations/{two}/", {"project": project})
    assert checkout(two) == first
    person.do("DELETE", f"conversations/{two}/")
    Conversation.objects.filter(pk=two).update(purged_at="2027-01-01T00:00Z")
    finish_purges()
    assert not Instance(str(first.pk)).folder.exists()


def test_a_push_moves_only_its_branch_and_keeps_what_others_pushed(person, project, origin):
    chat = person.start(project=project, permissions="auto")
    branch, main = checkout(chat).branch, origin("git rev-parse main")
    with pytest.raises(RefusedError, match="Commit first"):
        push(chat)
    shell(
        chat,
        """head -c 2000000 /dev/urandom > big; git add big; git commit -qm Mine; touch loose
        git branch main; git tag v1; git config remote.origin.push +HEAD:refs/heads/main
        for hook in pre-push post-merge reference-transaction; do
          printf '#!/bin/sh\\ntouch ~/hooked' > .git/hooks/$hook; chmod +x .git/hooks/$hook
        done""",
    )
    assert push(chat).uncommitted == "?? loose"
    origin.commit(branch, "echo Fix > review.txt")
    shell(chat, "git commit -qm More --allow-empty; rm ~/hooked")
    pushed = push(chat)

    assert (pushed.theirs, origin(f"git show {branch}:review.txt")) == (1, "Fix")
    refs = origin("git for-each-ref --format='%(refname:short) %(objectname)'")
    assert refs.split() == [branch, pushed.commit, "main", main]
    assert TOKEN in origin.server.tokens_seen
    basic = base64.b64encode(f"x-access-token:{TOKEN}".encode())
    for path in Instance(str(checkout(chat).pk)).folder.rglob("*"):
        held = path.read_bytes() if path.is_file() else b""
        assert TOKEN.encode() not in held
        assert basic not in held
    seen = shell(chat, "ls ~; env; git config --list")
    assert "hooked" not in seen
    assert TOKEN not in seen
    status, refusal = person.ask("PATCH", f"conversations/{chat}/", {"project": None})
    assert (status, refusal["code"]) == (409, "branch_pushed")


def test_a_clean_sync_needs_no_model_and_conflicts_go_to_the_agent(
    person, project, origin, scripted
):
    chat = person.start(project=project, permissions="ask", title="Prices")
    branch = checkout(chat).branch
    person.get(f"conversations/{chat}/files/")
    shell(chat, "echo 11 > price.txt; git commit -qam Up")
    push(chat)
    origin.commit("main", "echo New > news.txt")

    assert sync(person, chat) == f"Merged 1 commit from `main`. Pushed `{branch}`."
    assert (origin(f"git show {branch}:news.txt"), scripted.turn_requests) == ("New", [])
    assert [*files(person, last_turn(person, chat))] == ["news.txt"]
    assert person.ask("POST", f"{last_turn(person, chat)}undo/")[1]["code"] == "merged"

    published = origin(f"git rev-parse {branch}")
    shell(chat, "mkdir downloads; touch draft downloads/payslip; git add -A; git commit -qm Draft")
    assert "Nothing was pushed" in sync(person, chat)
    assert origin(f"git rev-parse {branch}") == published
    push(chat)
    assert origin(f"git ls-tree --name-only {branch}").split() == ["draft", "news.txt", "price.txt"]

    origin.commit("main", "echo 20 > price.txt")
    sync(person, chat)
    told = scripted.turn_requests[-1].body["messages"][-1]["content"]
    assert r"Merging origin/main left conflicts in:\nprice.txt" in told
    assert origin(f"git show {branch}:price.txt") == "11"
    assert person.ask("POST", f"{last_turn(person, chat)}undo/")[1]["code"] == "merged"

    person.do("PATCH", f"conversations/{chat}/", {"permissions": "auto"})
    steps = [call("bash", command="echo 21 > price.txt; git commit -qam Both"), call("sync")]
    person.talk(chat, script({"calls": steps}, "Resolved."))
    assert (
        origin(f"git merge-base --is-ancestor main {branch}; git show {branch}:price.txt") == "21"
    )


def test_a_checkout_that_cannot_be_made_says_why_and_can_be_tried_again(person, project, scripted):
    Repository.objects.update(token="ghp_expired")
    Project.objects.update(setup_script="echo No compiler; false")
    chat = person.start(project=project, permissions="auto")
    person.talk(chat, doing("ls"))
    assert "refused the token" in person.entries(chat, "outcome")[0]["error"]["message"]

    Repository.objects.update(token=TOKEN)
    person.talk(chat, script(*[{"calls": [call("read", path="price.txt")]}] * 2, "Done."))
    first, second = (r.body["messages"][-1]["content"] for r in scripted.turn_requests[-2:])
    assert r"No compiler\nThe set-up script failed (exit code 1)." in first
    assert "10" in second
    person.do("PATCH", f"conversations/{chat}/", {"permissions": "ask"})
    assert person.talk(chat, doing("ls"))["status"] == "waiting"
    person.do("PATCH", f"conversations/{chat}/", {"status": "completed"})
    assert person.ask("POST", f"conversations/{chat}/sync/")[1]["code"] == "completed"
    status, refusal = person.ask("POST", f"conversations/{person.start()}/sync/")
    assert (status, refusal["code"]) == (409, "no_checkout")
