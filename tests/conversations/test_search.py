"""What search finds, for whom, and what it shows of it."""

import random
import unicodedata
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.db import transaction
from django.utils import timezone

from conversations.changes import changing
from conversations.models import Conversation, Entry
from conversations.search import indexing
from conversations.search.indexing import index_conversation
from conversations.search.models import SearchBlock
from conversations.search.tokens import plain
from tests.factories import ConversationFactory
from tests.services import wait_until


def stored(person, *texts, title="", **fields):
    fields = {"creator": person.user, "workspace": person.workspace} | fields
    with transaction.atomic():
        conversation = ConversationFactory(title=title, length=len(texts), **fields)
        Entry.objects.bulk_create(
            Entry(
                conversation=conversation,
                number=number,
                seq=0,
                kind="message" if number % 2 else "reply",
                blocks=[{"type": "text", "text": text}],
            )
            for number, text in enumerate(texts, start=1)
        )
        index_conversation(conversation.pk)
    return str(conversation.pk)


def search(person, query, **filters):
    """Return each row's match by its id, in order, through all the pages."""
    path, rows = f"conversations/?{urlencode({'q': query, **filters})}", []
    while path:
        page = person.get(path)
        rows += page["results"]
        path = (page["next"] or "").partition("/api/v1/")[2]
    assert len(rows) == len({row["id"] for row in rows})
    return {row["id"]: row["match"] for row in rows}


def marked(person, query):
    return [match and match["text"] for match in search(person, query).values()]


def test_words_are_found_however_they_are_written(person):
    decomposed = unicodedata.normalize("NFD", "Việt 한국어를 ガラス")
    stored(
        person,
        "Die Straße zum CAFÉ in Łódź, İstanbul und ΟΔΟΣ",
        f"ﬁnal ＡＢＣ ｶﾞｲﾄﾞ {decomposed} 我住在東京都的猫 สวัสดีครับ हिन्दी",
        "parseHTTPResponse in src/net_io/sha256sum.py, O'Brien's C++",
    )
    expected = {
        "STRASSE": "Straße",
        "stras": "Straß",
        "cafe": "CAFÉ",
        "lodz": "Łódź",
        "istanbul": "İstanbul",
        "οδός": "ΟΔΟΣ",
        "final": "ﬁnal",
        "abc": "ＡＢＣ",
        "ガイド": "ｶﾞｲﾄﾞ",
        "viet": decomposed.split()[0],
        "한국어": unicodedata.normalize("NFD", "한국어"),
        "ガラス": decomposed.split()[2],
        "東京都": "東京都",
        "猫": "猫",
        "住": "住",
        "ครับ": "ครับ",
        "हिन्": "हिन्",
        "httpresp": "HTTPResp",
        "Response": "Response",
        "PARSEhttp": "parseHTTP",
        "net_io/sha256": "net_io/sha256",
        "256": "256",
        "zum cafe": "zum CAFÉ",
        "o'brien": "O'Brien",
        "c++": "C++",
        "(lodz:*) & ! \\ '": "Łódź",
    }
    assert {query: marked(person, query) for query in expected} == {
        query: [text] for query, text in expected.items()
    }
    for query in ("trasse", "カラス", "京東", "cafe tea", "'", "&|!()<->:*\\", "%s %(q)s_zz", "🙂"):
        assert search(person, query) == {}, query


def test_folding_case_never_moves_an_offset():
    bare = plain("".join(map(chr, range(0xD800))) + "".join(map(chr, range(0xE000, 0x20000))))
    assert len(bare.casefold()) == len(bare)


def test_a_query_past_the_limits_is_refused_with_them(person):
    for query in ("x" * 201, "+".join(map(str, range(17)))):
        status, answer = person.ask("GET", f"conversations/?q={query}")
        assert (status, answer["code"]) == (400, "query_too_long")
        assert "16 words and 200 characters" in answer["message"]
    person.start()
    assert len(person.get("conversations/?q=+")["results"]) == 1


def test_a_snippet_comes_from_the_entry_with_most_to_show(person):
    filler = ["the filler"] * 450
    long = "ﬁ é ß " * 900 + "one\n\ntwo Zébra three " + "word " * 100
    chat = stored(person, "the lion and the yak", long, *filler, "a yak", title="Safari notes")

    assert search(person, "safari") == {chat: None}
    assert search(person, "yak")[chat] == {"entry": 453, "before": "a ", "text": "yak", "after": ""}
    assert search(person, "yak lion")[chat]["entry"] == 1
    assert search(person, "safari filler")[chat]["entry"] == 452
    match = search(person, "filler zebra")[chat]
    assert (match["entry"], match["text"]) == (2, "Zébra")
    assert match["before"].startswith("…") and match["before"].endswith("ß one two ")
    assert match["after"].startswith(" three word") and match["after"].endswith("word…")


def test_a_huge_message_is_searched_to_its_end(person):
    rng = random.Random(1)
    distinct = " ".join(f"{rng.getrandbits(160):x}" for _ in range(2000))
    han = "".join(chr(rng.randrange(0x20000, 0x2A000)) for _ in range(70_000))
    chat = stored(person, f"{'z' * 100_000} {distinct} needle/point {han}", "thread")
    for query in ("needle/point", han[-3:], "z" * 50, distinct.split()[1500]):
        assert search(person, f"{query} thread")[chat]["text"] in (query, "thread")
    assert marked(person, han[-3:]) == [han[-3:]]


def test_turns_titles_reruns_and_forks_are_found_at_once(person, worker):
    chat = person.start(title="Alpha")
    person.talk(chat, "bravo")
    reply = person.entries(chat, "reply")[0]
    assert search(person, "bravo alpha").keys() == {chat}
    assert search(person, reply["text"].split()[0])[chat]["entry"] == reply["number"]
    fork = person.post(f"conversations/{chat}/fork/")["id"]
    person.wait(person.post(f"conversations/{chat}/rerun/", entry=1, text="charlie")["run"])
    assert (search(person, "bravo").keys(), search(person, "charlie").keys()) == ({fork}, {chat})
    person.do("PATCH", f"conversations/{chat}/", {"title": "Delta"})
    assert (search(person, "alpha"), search(person, "delta")) == ({fork: None}, {chat: None})


def test_file_names_are_searched_and_tools_and_thinking_are_not(person):
    chat = stored(person)
    with changing(chat) as change:
        files = [{"file": {"name": "Q3-forecast.xlsx"}}]
        change.add("message", blocks=[{"type": "text", "text": "See"}], details={"files": files})
        change.add("reply", blocks=[{"type": "thinking", "text": "hidden"}])
        change.add("tool", blocks=[{"type": "result", "text": "hidden"}])
    match = {"entry": 1, "before": "See Q3-", "text": "forecast", "after": ".xlsx"}
    assert (search(person, "forecast"), search(person, "hidden")) == ({chat: match}, {})


def test_a_worker_indexes_what_a_crash_or_a_race_left_behind(person, worker, monkeypatch):
    worker.shut_down()
    chat = stored(person, "early", active_at=timezone.now() - timedelta(minutes=1))
    write = indexing._write

    def say(text):
        with changing(chat) as change:
            change.add("message", blocks=[{"type": "text", "text": text}])

    say("middle")
    with monkeypatch.context() as patch:
        patch.setattr(indexing, "_write", lambda updates: say("late") or write(updates))
        assert not indexing.index_quiet()
    worker.start()
    wait_until(lambda: Conversation.objects.get().index_from is None)
    blocks = SearchBlock.objects.order_by("first").values_list("entries", flat=True)
    assert list(blocks) == [[0], [1, 2, 3]]


def test_a_search_takes_a_fixed_number_of_queries(person, django_assert_num_queries):
    for _ in range(3):
        stored(person, "hello")
    with django_assert_num_queries(8):
        assert len(search(person, "hello")) == 3


@pytest.mark.parametrize(("rare", "recent"), [(1000, 200), (8, 12), (0, 4)])
def test_every_way_of_searching_agrees_with_reading_everything(
    person, teammate, outsider, monkeypatch, rare, recent
):
    monkeypatch.setattr("conversations.search.words.RARE", rare)
    monkeypatch.setattr("conversations.search.finding.RECENT", recent)
    monkeypatch.setattr("conversations.search.finding.NEARLY_ALL", 3)
    monkeypatch.setattr("conversations.search.blocks.MAX_TEXTS", 2)
    monkeypatch.setattr("conversations.search.indexing.ENTRIES", 4)
    monkeypatch.setattr("core.formats.Pagination.page_size", 5)
    rng = random.Random(rare + recent)
    words = ["".join(rng.choices("aeostn", k=rng.randint(2, 6))) for _ in range(40)]
    words += ["".join(rng.choices("東京猫한글か", k=rng.randint(1, 2))) for _ in range(10)]

    def pick(count):
        return rng.choices(words, [1 / rank for rank in range(3, 53)], k=count)

    def disguised(word):
        accented = "".join(rng.choice({"e": "eéě", "o": "oöø"}.get(c, c)) for c in word)
        cased = rng.choice([str.upper, str.lower, str.title])(accented)
        return unicodedata.normalize(rng.choice(["NFC", "NFD"]), cased)

    def written(text):
        return "".join(disguised(word) + rng.choice([" ", "_", "/", ", ", "\n"]) for word in text)

    def holds(text, prefix):
        return any(w.startswith(prefix) if w.isascii() else prefix in w for w in text)

    visible = {}
    for _ in range(36):
        author = rng.choice([person, person, teammate, outsider])
        opened, deleted = rng.random() < 0.5, rng.random() < 0.1
        title, *texts = said = [pick(3) for _ in range(rng.randint(1, 8))]
        originals = [written(text) for text in texts]
        fields = {"open": opened, "deleted_at": timezone.now() if deleted else None}
        chat = stored(author, *originals, title=written(title), **fields)
        if not deleted and (author is person or (author is teammate and opened)):
            visible[chat] = said, originals

    for _ in range(12):
        prefixes = [word[: rng.randint(1, 6)] for word in pick(rng.randint(1, 3))]
        found = search(person, " ".join(map(disguised, prefixes)))
        assert list(found) == [
            chat
            for chat, (said, _) in reversed(visible.items())
            if all(any(holds(text, prefix) for text in said) for prefix in prefixes)
        ], prefixes
        for chat, match in found.items():
            said, originals = visible[chat]
            assert bool(match) == any(holds(t, prefix) for t in said[1:] for prefix in prefixes)
            if match:
                assert match["text"] in originals[match["entry"] - 1]
                assert set(plain(match["text"]).lower().split()) <= set(prefixes)
