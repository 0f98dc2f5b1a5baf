"""The agent reads prior work, and sees only what all its conversation's readers may."""

import random
import re

import pytest
from django.utils import timezone

from agents.context import Item, View
from agents.memories.actions import save_memory
from agents.memories.recalling import newly_relevant
from agents.memories.shelves import personal_shelf, project_shelf, workspace_shelf
from agents.tools import memories
from agents.tools.prior import artifacts, conversations
from artifacts.models import Version
from conversations.models import Conversation, Entry, Run
from core.errors import RefusalError
from tests.agents.test_memories import listed, result, using
from tests.factories import ConversationFactory, MemberFactory
from tests.people import Person
from tests.scripted import call, script
from workspaces.models import Project


def test_the_agent_finds_and_reads_turns_results_and_artifacts(person, teammate, worker):
    earlier = teammate.start(title="Budget", permissions="auto", open=True)
    command = "seq 3000; mkdir site; echo Hello >site/index.html; printf '\\0\\1' >site/a.bin"
    calls = [call("bash", command=command), call("present", path="site", title="The site")]
    teammate.talk(earlier, script({"calls": calls}, "Made."))
    for text in ("Second", "Third", "The café costs 40"):
        teammate.talk(earlier, text)
    teammate.talk(teammate.start(title="Hidden"), "The café is CLOSING")
    chat = person.start(permissions="read_only")

    def use(name, **arguments):
        person.talk(chat, using(name, **arguments))
        return result(person, chat)

    found = use("search_conversations", query="CAFE")
    assert re.fullmatch(rf"“Budget”, .*/c/{earlier}\n#\d+: The café costs 40", found)
    turns = use("read_conversation", conversation=earlier)
    assert ("Second" in turns, "costs 40" in turns, "Made." in turns) == (True, True, False)
    before = int(re.search(r"before=(\d+)", turns)[1])
    first = use("read_conversation", conversation=earlier, before=before)
    assert "[In full: entry=3]" in first
    assert "\n1500\n" in use("read_conversation", conversation=earlier, entry=3)
    assert f"conversation={earlier} number=1" in use("list_artifacts", query="SITE")
    page = use("read_artifact", conversation=earlier, number=1)
    assert page == "Its files: index.html, a.bin. This is index.html:\n\nHello\n"
    assert "not text" in use("read_artifact", conversation=earlier, number=1, file="a.bin")
    assert "up to 16 words" in use("search_conversations", query="x" * 201)
    assert person.get(f"conversations/{chat}/private-use/")["notice"] == ""


def marks(text):
    return set(re.findall(r"mark\d+", str(text)))


def fill(chance, people):
    """Give these people projects, conversations, artifacts and memories, each with a mark."""
    names = (f"mark{number}" for number in range(1000))

    def at_times(share):
        return timezone.now() if chance.random() < share else None

    for who in people:
        user, workspace = who.user, who.workspace
        project = Project.objects.create(
            workspace=workspace, creator=user, open=chance.random() < 0.5
        )
        shelves = personal_shelf(workspace.pk, user.pk), workspace_shelf(workspace.pk)
        for shelf in (*shelves, project_shelf(project)):
            save_memory(shelf=shelf, text=f"topic {next(names)}", always=True, by=user)
        for _ in range(3):
            name, is_open = next(names), chance.random() < 0.5
            row = ConversationFactory(
                workspace=workspace,
                creator=user,
                title=name,
                length=1,
                open=is_open,
                project=chance.choice([None, project]) if project.open or not is_open else None,
                archived_at=at_times(0.2),
                deleted_at=at_times(0.2),
            )
            blocks = [{"type": "text", "text": f"topic {name}"}]
            row.entries.create(number=1, seq=0, kind="message", blocks=blocks)
            facts = {"artifact": 1, "number": 1, "entry": 1, "folder": False, "size": 0}
            Version.objects.create(conversation=row, title=name, **facts)


def seen_by_agent(row, starter):
    entry = Entry.objects.create(conversation=row, number=2, seq=0, kind="tool")
    entry.run = Run.objects.create(conversation=row, starter=starter)
    read = set()
    for other in Conversation.objects.exclude(pk=row.root_id):
        try:
            read |= marks(conversations.read(entry, conversations.Read(conversation=other.pk), 999))
        except RefusalError:
            continue
    for query in ("topic", ""):
        assert marks(conversations.search(entry, conversations.Search(query=query), 999)) == read
    assert marks(artifacts.listing(entry, artifacts.List(), 999)) == read | {row.root.title}
    recalled = marks(memories.recall(entry, memories.Recall(query="topic"), 999))
    assert marks(memories.recall(entry, memories.Recall(), 999)) == recalled
    view = View(None, None, [Item(1, "message", "done", [{"type": "text", "text": "topic"}])])
    assert marks(newly_relevant(row, view, 100_000)) == (set() if row.parent else recalled)
    return read | {row.root.title}, recalled


@pytest.mark.parametrize("seed", range(3))
def test_the_agent_sees_exactly_what_every_reader_may(db, seed):
    chance, first = random.Random(seed), Person(MemberFactory(role="owner"))
    team = [first, *(Person(MemberFactory(workspace=first.workspace)) for _ in range(2))]
    fill(chance, [*team, Person(MemberFactory(user=first.user))])  # Who is in another too.
    here = f"workspace={first.workspace_id}"
    sight = {
        who: marks([who.get(f"conversations/?{here}&archived={each}") for each in (True, False)])
        | marks(listed(who, here))
        for who in team
    }

    for row in list(Conversation.objects.filter(workspace=first.workspace, deleted_at=None)):
        readers = [who for who in team if row.title in sight[who]]
        common = set.intersection(*(sight[who] for who in readers))
        elsewhere = first.workspace.memories.filter(scope="project").exclude(project=row.project)
        if chance.random() < 0.3:
            row = ConversationFactory(workspace=row.workspace, creator=row.creator, parent=row)
        read, recalled = seen_by_agent(row, chance.choice(readers).user)
        assert read | recalled == common - marks(list(elsewhere.values("text")))
