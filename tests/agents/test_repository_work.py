"""A whole job on a cloned repository: edit, test in the background, inspect, undo."""

from tests.conversations.test_undo import LISTING, files, last_turn, shell
from tests.scripted import call, script
from tests.services import wait_until

SHOP = {
    "prices.py": "def total(net):\n    return net\n",
    "test_prices.py": "from prices import total\n\nassert total(100) == 100\nprint('1 passed')\n",
    "README.md": "Prices are net.\n",
    "legacy.py": "RATE = 0\n",
    "notes.txt": "".join(f"Note {number}\n" for number in range(40)),
    "logo.png": b"\x89PNG\0\1",
}
EDITS = [
    call("edit", path="prices.py", old="return net", new="return net * 6 // 5"),
    call("edit", path="test_prices.py", old="== 100", new="== 120"),
    call("edit", path="README.md", old="net", new="gross"),
]
TIDY = r"echo Tax > CHANGES.md; rm legacy.py; git mv notes.txt NOTES.md; printf '\0\2' >> logo.png"
TESTS = "until [ -e .git/go ]; do sleep 0.02; done; python test_prices.py"


def test_the_agent_changes_and_tests_a_clone_and_undo_restores_it(
    person, worker, scripted, git_server
):
    person.user.site_admin = True
    person.user.save()
    person.post("site/private-hosts/", host=git_server.host)
    url = git_server.add("shop", SHOP)
    project = person.post("projects/", workspace=person.workspace_id, name="Shop", git_url=url)
    wait_until(lambda: person.get(f"projects/{project['id']}/")["status"] == "ready")
    chat = person.start(project=project["id"], permissions="auto")
    cloned = shell(chat, LISTING)

    commands = [call("bash", command=TIDY), call("bash", command=TESTS, background=True)]
    person.talk(chat, script({"calls": EDITS}, {"calls": commands}, "The tests are running."))
    turn = last_turn(person, chat)
    shell(chat, "touch .git/go")
    wait_until(lambda: len(person.entries(chat, "outcome")) == 2)
    told = scripted.turn_requests[-1].body["messages"][-1]["content"]
    assert "succeeded with exit code 0" in told
    assert told.endswith("<task_output>\n1 passed\n</task_output>")

    diff = files(person, turn)
    assert {path: file["verb"] for path, file in diff.items()} == {
        **dict.fromkeys(["prices.py", "test_prices.py", "README.md", "logo.png"], "modified"),
        "CHANGES.md": "added",
        "legacy.py": "deleted",
        "NOTES.md": "renamed",
    }
    assert diff["prices.py"]["patch"].endswith("-    return net\n+    return net * 6 // 5\n")
    assert (diff["NOTES.md"]["old_path"], diff["logo.png"]["binary"]) == ("notes.txt", True)

    shell(chat, "rm -rf __pycache__; echo Mine >> README.md")
    edited = shell(chat, LISTING)
    status, refusal = person.ask("POST", f"{turn}undo/")
    assert (status, refusal["message"].endswith(": README.md.")) == (409, True)
    assert shell(chat, LISTING) == edited

    shell(chat, "sed -i /Mine/d README.md")
    person.post(f"{turn}undo/")
    assert shell(chat, LISTING) == cloned
