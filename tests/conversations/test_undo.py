"""Each turn's diff, and Undo."""

import json
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync

from conversations.models import Conversation
from tests.scripted.steps import call, script
from tests.services import wait_until
from workspaces.models import Project

REPOSITORY = """
git init -q . && mkdir src && seq 30 > src/a.py && seq 100 130 > b.txt && echo c > c.txt
echo gone > gone.txt && seq 500 600 > old.txt && printf '\\0\\1' > logo.png && echo : > run.sh
echo build/ > .gitignore && git add . && git -c user.name=a -c user.email=a@b commit -qm first
"""
LISTING = "find . -path ./.git -prune -o -printf '%p %y %m %l\\n' -type f -exec md5sum {} + | sort"


def shell(conversation, command):
    """Run a command as no turn does."""
    sandbox = Conversation.objects.get(pk=conversation).sandbox

    async def run():
        return await sandbox.run(uuid4().hex, await sandbox.wake(), command, timeout=60, room=9999)

    finished = async_to_sync(run)()
    assert finished["code"] == 0, finished
    return finished["head"]


def bash(command):
    return {"calls": [call("bash", command=command)]}


def last_turn(person, conversation):
    return f"conversations/{conversation}/turns/{outcome(person, conversation)['number']}/"


def outcome(person, conversation):
    return person.entries(conversation, "outcome")[-1]


def turn(person, conversation, command):
    person.talk(conversation, script(bash(command), "Done."))
    return last_turn(person, conversation)


def files(person, address):
    return {file["path"]: file for file in person.get(f"{address}diff/")["results"]}


def verbs(person, address):
    return {path: file["verb"] for path, file in files(person, address).items()}


@pytest.fixture
def chat(person, worker):
    return person.start(permissions="auto")


@pytest.fixture
def pair(person, worker):
    """Two conversations of one project."""
    project = Project.objects.create(workspace=person.workspace, creator=person.user, name="Shop")
    both = [person.start(permissions="auto") for _ in range(2)]
    Conversation.objects.update(project=project)
    return both


def test_a_diff_shows_every_kind_of_change_and_undo_takes_them_back(person, chat, scripted):
    shell(chat, REPOSITORY)
    before = shell(chat, LISTING)
    edits = [
        call("edit", path="src/a.py", old="\n15\n", new="\nfifteen\n"),
        call("edit", path="b.txt", old="110", new="ten"),
        call("write", path="c.txt", content="see\n"),
    ]
    rest = bash(
        "rm gone.txt; mv old.txt new.txt; printf '\\0\\2' > logo.png; chmod +x run.sh;"
        "mkdir -p deep/er; echo hi > 'deep/er/报告 (1).md'; ln -s /etc/passwd link;"
        "echo %PDF-1.3 > r.pdf"
    )
    person.talk(chat, script({"calls": edits}, rest, "Done."))
    address = last_turn(person, chat)

    assert verbs(person, address) == {
        **dict.fromkeys(["src/a.py", "b.txt", "c.txt", "logo.png", "run.sh"], "modified"),
        **dict.fromkeys(["deep/er/报告 (1).md", "link", "r.pdf"], "added"),
        "gone.txt": "deleted",
        "new.txt": "renamed",
    }
    diff = files(person, address)
    assert diff["c.txt"]["patch"] == "@@ -1 +1 @@\n-c\n+see\n"
    assert diff["new.txt"]["old_path"] == "old.txt"
    assert diff["logo.png"]["binary"]
    assert diff["r.pdf"]["binary"]
    assert "now executable" in diff["run.sh"]["note"]
    assert "+/etc/passwd\n" in diff["link"]["patch"]
    changes = outcome(person, chat)["changes"]
    assert (changes["files"], changes["added"], changes["removed"]) == (10, 5, 4)

    assert person.post(f"{address}undo/")["changes"]["undone"]
    assert shell(chat, LISTING) == before
    assert shell(chat, "git status --short; git log --format=%s") == "first\n"
    shell(chat, "echo later > c.txt")
    person.post(f"{address}undo/")
    assert shell(chat, "cat c.txt") == "later\n"
    assert len(person.entries(chat, "undo")) == 1

    earlier = scripted.requests[-1].body["messages"]
    person.talk(chat, "And now?")
    later = scripted.requests[-1].body["messages"]
    assert later[: len(earlier)] == earlier
    assert "undid the file changes" in json.dumps(later[len(earlier) :])


def test_undo_refuses_by_name_a_file_that_has_changed_since_and_changes_nothing(person, chat):
    first = turn(person, chat, "echo 1 > a; echo 1 > b")
    second = turn(person, chat, "echo 2 > b")
    status, refusal = person.ask("POST", f"{first}undo/")
    assert (status, refusal["code"]) == (409, "changed_since")
    assert refusal["message"].endswith(": b.")
    assert shell(chat, "cat a b") == "1\n2\n"
    person.post(f"{second}undo/")
    person.post(f"{first}undo/")
    assert shell(chat, "ls") == ""


def test_a_file_that_cannot_be_put_back_leaves_the_rest_as_they_were(person, chat):
    shell(chat, "mkdir z; echo 0 > a; echo 0 > z/b")
    address = turn(person, chat, "echo 1 | tee a new z/b; chmod 555 z")
    assert person.ask("POST", f"{address}undo/")[1]["message"].endswith("put back: z/b.")
    assert shell(chat, "cat a new z/b; chmod 755 z") == "1\n1\n1\n"


def test_files_folders_and_links_can_take_each_others_place(person, chat):
    shell(chat, "mkdir a c d; echo 1 | tee a/x b c/x d/x; echo 1 > key; chmod 600 key")
    before = shell(chat, LISTING)
    swap = "rm -r a b c; echo 2 > a; mkdir b; echo 3 > b/x; ln -s d c; echo 2 > key"
    person.post(f"{turn(person, chat, swap)}undo/")
    assert shell(chat, LISTING) == before


def test_the_folders_own_git_settings_count_for_nothing(person, chat):
    shell(
        chat,
        "git init -q . && git init -q nested && git init -q nested/empty && echo 1 > nested/a &&"
        "git config filter.f.clean 'touch /workspace/ran' && git config core.fsmonitor 'touch ran'"
        "&& echo '* filter=f text eol=lf -diff' > .gitattributes && printf 'a\\r\\n' > dos",
    )
    address = turn(person, chat, "echo 2 > nested/a; printf 'b\\r\\n' > dos; touch nested/.git/x")
    diff = files(person, address)
    assert diff.keys() == {"nested/a", "dos"}
    assert diff["dos"]["patch"].endswith("-a\r\n+b\r\n")
    person.post(f"{address}undo/")
    assert shell(chat, "cat dos nested/a; ls . /").startswith("a\r\n1\n.:\ndos\nnested\n\n")
    assert "snapshots" not in shell(chat, "ls /")


def test_ignored_files_are_left_out_even_when_the_turn_stops_ignoring_them(person, chat):
    shell(chat, "echo .env > .gitignore; echo secret > .env")
    address = turn(person, chat, "mkdir node_modules; touch node_modules/x new; : > .gitignore")
    assert verbs(person, address) == {".gitignore": "modified", "new": "added"}
    person.post(f"{address}undo/")
    assert shell(chat, "cat .env") == "secret\n"


def test_undo_keeps_a_file_that_a_new_ignore_file_brought_into_view(person, chat):
    shell(chat, "echo '*.db' > .gitignore; mkdir data; echo rows > data/old.db")
    address = turn(person, chat, "echo '!old.db' > data/.gitignore")
    person.post(f"{address}undo/")
    assert shell(chat, "ls -A data") == "old.db\n"


def test_undo_keeps_a_file_that_was_moved_out_of_an_ignored_place(person, chat):
    shell(chat, "echo .env > .gitignore; echo secret > .env; seq 50 > a; sleep 0.02")
    address = turn(person, chat, "mv .env settings; echo more >> settings; mv a b; cp -p b c")
    person.post(f"{address}undo/")
    assert shell(chat, "ls; cat settings") == "a\nsettings\nsecret\nmore\n"


def test_a_huge_file_is_named_but_not_kept(person, chat):
    made = turn(person, chat, "truncate -s 40M huge")
    assert "not kept" in files(person, made)["huge"]["note"]
    person.post(f"{made}undo/")
    shell(chat, "test ! -e huge && truncate -s 40M huge")
    status, refusal = person.ask("POST", f"{turn(person, chat, 'echo small > huge')}undo/")
    assert (status, refusal["code"]) == (409, "not_kept")


def test_a_huge_diff_comes_in_bounded_pages(person, chat):
    address = turn(person, chat, "seq 99999 > a; for n in {1..210}; do echo $n > f$n; done")
    page = person.get(f"{address}diff/")
    assert page["results"][0]["added"] == 99999
    assert page["results"][0]["patch"].count("\n") < 2000
    assert page["next"].endswith("offset=50")
    last = person.get(f"{address}diff/?offset=200")
    assert (len(last["results"]), last["next"]) == (11, None)


def test_a_turn_that_changes_nothing_has_no_diff(person, chat):
    person.talk(chat, script({"calls": [call("glob", pattern="*")]}, "Nothing."))
    assert Conversation.objects.get().runs.get().recording is None
    assert person.ask("GET", f"{turn(person, chat, 'ls')}diff/")[0] == 404
    assert outcome(person, chat)["changes"] is None


@pytest.mark.parametrize("crash", [False, True])
@pytest.mark.parametrize("then", [bash("touch b; sleep 60"), {"fail": "hang"}])
def test_a_stopped_turn_has_its_diff_even_if_its_worker_died(person, chat, worker, then, crash):
    run = person.send(chat, script(bash("echo 1 > a"), then))
    made = {"a", "b"} if "calls" in then else {"a"}
    wait_until(lambda: set(shell(chat, "ls").split()) == made)
    wait_until(lambda: person.entries(chat, "tool")[0]["status"] == "done")
    if crash:
        worker.crash()
    person.post(f"runs/{run}/stop/")
    if crash:
        worker.start()
    assert person.wait(run)["status"] == "stopped"
    assert verbs(person, last_turn(person, chat)).keys() == made


def test_a_failed_turn_has_its_diff(person, chat):
    assert person.talk(chat, script(bash("touch a"), {"fail": "quota"}))["status"] == "failed"
    assert outcome(person, chat)["changes"]["paths"] == ["a"]


def test_what_others_write_while_a_turn_waits_is_not_part_of_it(person, pair):
    ours, theirs = pair
    shell(ours, "seq 30 > shared")
    ask = {"calls": [call("ask", questions=[{"question": "Go on?"}])]}
    run = person.talk(
        ours, script(bash("sed -i 1s/1/A/ shared"), ask, bash("sed -i 30s/30/C/ shared"), "Done.")
    )
    turn(person, theirs, "sed -i 15s/15/B/ shared; touch theirs")
    person.post(f"cards/{run['cards'][0]['id']}/answer/", answers=["Yes"])
    person.wait(run["id"])

    (file,) = files(person, last_turn(person, ours)).values()
    assert [line for line in file["patch"].split("\n") if line[:1] == "+"] == ["+A", "+C"]
    person.post(f"{last_turn(person, ours)}undo/")
    assert shell(ours, "sed -n '1p;15p;30p' shared; ls") == "1\nB\n30\nshared\ntheirs\n"


def test_undo_waits_for_whoever_is_writing_the_folder(person, pair):
    ours, theirs = pair
    address = turn(person, ours, "touch a")
    run = person.send(theirs, script(bash("touch begun; sleep 60")))
    wait_until(lambda: "begun" in shell(ours, "ls"))
    assert person.ask("POST", f"{address}undo/")[1]["code"] == "folder_busy"
    person.post(f"runs/{run}/stop/")
    person.wait(run)
    person.post(f"{address}undo/")
    assert shell(ours, "ls") == "begun\n"


def test_a_fork_undoes_in_its_own_folder_and_strangers_see_nothing(person, teammate, chat):
    address = turn(person, chat, "touch a")
    assert teammate.ask("GET", f"{address}diff/")[0] == 404
    assert teammate.ask("POST", f"{address}undo/")[0] == 404
    fork = person.post(f"conversations/{chat}/fork/")["id"]
    person.post(f"{last_turn(person, fork)}undo/")
    assert (shell(chat, "ls"), shell(fork, "ls")) == ("a\n", "")


def test_a_fork_knows_of_an_undo_after_its_last_turn(person, chat):
    person.post(f"{turn(person, chat, 'touch a')}undo/")
    fork = person.post(f"conversations/{chat}/fork/")
    assert fork["entries"][-1]["kind"] == "undo"
