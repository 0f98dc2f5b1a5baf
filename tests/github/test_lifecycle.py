"""A task from its first commit to its merge, with the real agent, sandbox and Git."""

from conversations.pulls.following import reread_due
from tests.github.conftest import SECRET, deliver, standing, start_project
from tests.github.stand_in import APP_ID, app_key, pem
from tests.scripted import call, script
from tests.services import wait_until

COMMIT = call("bash", command="git add -A && git commit -qm Work")
# Its own command line holds the pattern, which does not match itself.
SEARCH = """{ env; git config -l; cat /proc/*/environ /proc/*/cmdline; } 2>&1 | grep -ac 'gh[sp]_'
grep -rasl 'gh[sp]_' /workspace ~ /tmp | wc -l"""


def test_a_task_goes_from_draft_to_review_and_back_and_is_merged(
    person, github, reachable, worker, scripted
):
    app = {"app_id": APP_ID, "private_key": pem(app_key()), "webhook_secret": SECRET}
    project = start_project(person, github, **app)[1]["id"]
    chat = person.start(project=project, permissions="auto")
    branch = person.get(f"conversations/{chat}/checkout/")["branch"]

    def work(*calls):
        person.talk(chat, script({"calls": list(calls)}, "Done."))
        made = person.entries(chat, "tool")[-len(calls) :]
        return [(each["status"], each["blocks"][-1]["text"]) for each in made]

    def edit(text):
        return call("bash", command=f"echo {text} > README.md && git commit -qam {text}")

    opening = call("pull_request", title="Add a cart", body="Why.")
    early, _, untitled, opened, searched = work(
        opening, edit("Cart"), call("pull_request"), opening, call("bash", command=SEARCH)
    )
    assert "Commit first" in early[1]
    assert "title is needed" in untitled[1]
    assert opened[1].endswith(f"Pull request #1 (draft): {github.address}/pull/1")
    assert searched[1].split() == ["0", "0"]
    assert github.run("show", f"{branch}:README.md") == "Cart"
    assert standing(person, chat) == ("active", "draft")
    (pull,) = github.pulls

    work(call("pull_request", title="Add a basket", ready=True), call("bash", command="git log"))
    assert standing(person, chat) == ("under_review", "ready")
    assert (pull["draft"], pull["title"], pull["body"]) == (False, "Add a basket", "Why.")

    # A Sync leaves it ready, even when the agent has to resolve conflicts.
    (github.folder / "acme/shop.git/README.md").write_text("Store\n")
    github.run("commit", "-qam", "Rename")
    resolving = [call("write", path="README.md", content="Store cart\n"), COMMIT, call("sync")]
    replies = iter([{"calls": resolving}])
    scripted.respond = lambda body: next(replies, None)
    person.wait(person.post(f"conversations/{chat}/sync/")["run"])
    assert github.run("show", f"{branch}:README.md") == "Store cart"
    assert (standing(person, chat), pull["draft"]) == (("under_review", "ready"), False)

    # No edit is made until GitHub has made it a draft.
    writing = call("write", path="cart.py", content="")
    github.limits = [(502, "Bad gateway", {})]
    refused, absent = work(writing, call("bash", command="ls cart.py"))
    assert ("Nothing ran" in refused[1], "No such file" in absent[1]) == (True, True)
    work(writing)
    assert (standing(person, chat), pull["draft"]) == (("active", "draft"), True)

    person.post(f"conversations/{chat}/pull-request/ready/")
    work(COMMIT)
    assert (standing(person, chat), pull["draft"]) == (("active", "draft"), True)
    work(call("pull_request", ready=True))
    person.post(f"conversations/{chat}/pull-request/resume/")
    assert (standing(person, chat), pull["draft"]) == (("active", "draft"), True)

    pull["draft"] = False
    github.merge(1)
    assert deliver(github, 1) == 204
    reread_due()
    assert standing(person, chat) == ("completed", "merged")
    assert github.run("ls-tree", "--name-only", "main").split() == ["README.md", "cart.py"]

    person.do("PATCH", f"conversations/{chat}/", {"status": "active"})
    assert "#2 (draft)" in work(edit("More"), opening)[1][1]
    wait_until(lambda: person.get(f"projects/{project}/")["status"] != "preparing")
    assert person.get(f"projects/{project}/")["cloned"]
