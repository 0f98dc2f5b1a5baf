"""Two people and a crashing worker do things at random. The invariants hold throughout."""

import json
import random
import re
from collections import Counter
from itertools import count, pairwise
from uuid import uuid4

import pytest

from conversations.models import Entry, Run
from conversations.state import entry_state
from core.formats import to_json
from providers.models import Model
from tests.scripted import call
from tests.services import wait_until

MOVES = 120
MARK = re.compile(r"mark-\d+-")
REFUSALS = {"queue_full", "already_sent", "not_yours", "not_found", "card_closed"}
REFUSALS |= {"busy", "not_last", "not_retryable"}


class Walk:
    def __init__(self, seed, people, worker):
        self.random, self.people, self.worker = random.Random(seed), people, worker
        self.conversation = people[0].start(open=True)
        self.path = f"conversations/{self.conversation}"
        self.numbers = count()
        self.accepted, self.deleted = {}, set()  # Message ids, with their latest text.

    def move(self):
        self.who = self.random.choice(self.people)
        self.state = self.who.state(self.conversation)
        weights = {self.send: 8, self.command: 1, self.change_a_row: 6, self.answer: 8}
        weights |= {self.stop: 2, self.rerun: 2, self.retry: 1, self.crash: 1, self.watch: 6}
        self.random.choices([*weights], [*weights.values()])[0]()

    def request(self, method, path, body=None):
        """Return the answer, or None if refused. Sometimes the request is repeated."""
        key = {"Idempotency-Key": str(uuid4())}
        status, answer = self.who.ask(method, path, body, **key)
        if status >= 400:
            assert answer["code"] in REFUSALS, answer
            return None
        if self.random.random() < 0.3:
            again = self.who.ask(method, path, body, **key)
            assert again[0] < 500
            assert again[1] == answer or not path.endswith(("messages/", "rerun/", "retry/"))
        return answer

    def text(self):
        return f"mark-{next(self.numbers)}- " + "some words " * self.random.choice([1, 1, 300])

    def say(self, verb, text, **fields):
        if receipt := self.request("POST", f"{self.path}/{verb}/", {"text": text, **fields}):
            self.accepted[receipt["id"]] = text

    def send(self):
        self.say("messages", self.text(), steer=self.random.random() < 0.4)

    def command(self):
        self.say("messages", self.random.choice(["/compact", "/compact this", "/clear"]))

    def rerun(self):
        self.say("rerun", self.text(), entry=self.state["editable"] or 1)

    def change_a_row(self):
        if not self.state["queue"]:
            return
        row = self.random.choice(self.state["queue"])["id"]
        path = f"{self.path}/queue/{row}/"
        match self.random.choice(["edit", "delete", "move", "steer", "send"]):
            case "edit":
                if self.request("PATCH", path, {"text": (text := self.text())}):
                    self.accepted[row] = text
            case "delete":
                if self.request("DELETE", path):
                    self.deleted.add(row)
            case verb:
                self.request("POST", f"{path}{verb}/", {"position": self.random.randrange(5)})

    def answer(self):
        if cards := self.state["run"] and self.state["run"]["cards"]:
            card = self.random.choice(cards)
            yes = {"answers": ["Yes"]} if card["kind"] == "question" else {"decision": "approve"}
            body = self.random.choice([yes, yes, {"decision": "deny"}])
            self.request("POST", f"cards/{card['id']}/answer/", body)

    def stop(self):
        if runs := [entry["run"] for entry in self.state["entries"][-6:]]:
            self.request("POST", f"runs/{self.random.choice(runs)}/stop/")

    def retry(self):
        if self.state["entries"]:
            self.request("POST", f"runs/{self.state['entries'][-1]['run']}/retry/", {})

    def crash(self):
        self.worker.crash()
        self.worker.start()

    def watch(self):
        if self.state["run"]:
            self.who.wait(self.state["run"]["id"])


def random_model(seed):
    choose = random.Random(seed).choice
    bash, ask = call("bash", command="true"), call("ask", questions=[{"question": "Sure?"}])
    steps = [{"words": 5, "delay": 0.005}] * 4 + [
        {"think": "Hm.", "calls": [call("glob", pattern="*")]}
    ]
    steps += [{"calls": [bash]}, {"calls": [bash, ask]}, {"calls": [ask]}]
    steps += [{"fail": "cut", "words": 4, "times": 999}, {"fail": "quota", "times": 999}]
    return lambda body: choose(steps) if body.get("tools") else None


@pytest.mark.parametrize("seed", range(3))
def test_the_invariants_hold(person, teammate, worker, web, scripted, seed):
    Model.objects.update(window=6000)
    scripted.window, scripted.respond = 6000, random_model(seed)
    walk = Walk(seed, [person, teammate], worker)
    socket = web.follow(teammate, walk.conversation)
    first = socket.event("change")
    for _ in range(MOVES):
        walk.move()
    scripted.respond = lambda body: None
    drain(walk, person)

    runs = Run.objects.order_by("created_at")
    assert all(before.ended_at <= after.created_at for before, after in pairwise(runs))
    check_messages(walk, scripted)
    check_prefixes(scripted)
    check_events(first, socket, person.state(walk.conversation))


def drain(walk, person):
    def idle():
        walk.state = person.state(walk.conversation)
        walk.answer()
        if walk.state["run"] is None and walk.state["queue"]:
            walk.say("messages", walk.text())
        return not (walk.state["run"] or walk.state["queue"])

    wait_until(idle, timeout=60)
    walk.say("messages", walk.text())
    wait_until(idle)


def check_messages(walk, scripted):
    """Each accepted message is one entry unless deleted, and is shown to the model once."""
    entries = Entry.objects.exclude(message_id=None)
    delivered = [(str(entry.message_id), entry.text) for entry in entries]
    kept = [(key, text) for key, text in walk.accepted.items() if key not in walk.deleted]
    assert sorted(delivered) == sorted(kept)
    assert len(kept) > 15
    for request in scripted.turn_requests:
        assert set(Counter(MARK.findall(str(request.body))).values()) <= {1}
    seen = set(MARK.findall(str([request.body for request in scripted.requests])))
    cleared = max([0, *Entry.objects.filter(kind="clear").values_list("number", flat=True)])
    for entry in entries.filter(kind="message", superseded=False):
        was_seen = MARK.match(entry.text)[0] in seen
        assert not was_seen if entry.status == "cancelled" else was_seen or entry.number < cleared


def check_prefixes(scripted):
    """A request begins with the one before, unless a summary, clear or rerun came between."""
    replaced = Entry.objects.filter(kind="message", superseded=True)
    rerun = {MARK.match(entry.text)[0] for entry in replaced}
    compared = 0
    for earlier, later in pairwise(each.body["messages"] for each in scripted.turn_requests):
        marks = [set(MARK.findall(str(messages))) for messages in (earlier, later)]
        summaries = [re.findall(r"entries before #\d+", str(each)) for each in (earlier, later)]
        cleared = not marks[0] & marks[1]
        if summaries[0] == summaries[1] and not cleared and not (marks[0] - marks[1]) & rerun:
            *settled, last = earlier
            assert later[: len(settled)] == settled
            assert later[len(settled)]["content"].startswith(last["content"])
            compared += 1
    assert compared > 5


def check_events(held, socket, fresh):
    entries = {}
    while held["seq"] < fresh["seq"]:
        held = socket.event("change")
        entries |= {entry["number"]: entry for entry in held["entries"]}
    own = {"entries": None, "reset": None, "earlier": None, "type": None}
    assert held | own == fresh | own
    stored = [entry_state(entry) for entry in Entry.objects.order_by("number")]
    assert list(entries.values()) == json.loads(to_json(stored))
