"""Searching, the sources of a reply, and which pages are read without asking."""

import pytest

from agents.web.addresses import identities_in
from tests.agents.test_approvals import told
from tests.agents.web.outside import KEY, TITLES
from tests.scripted import call, script
from tests.transfer.samples import bring, export, titled


def searching(*queries):
    return {"calls": [call("web_search", query=query, within="month") for query in queries]}


def reading(*addresses):
    return {"calls": [call("read_page", url=address) for address in addresses]}


def sources(person, conversation):
    return [each["title"] for each in person.entries(conversation, "reply")[-1]["sources"]]


@pytest.mark.usefixtures("worker", "searxng")
def test_an_answer_lists_what_it_cites_and_read_wherever_it_is_shown(
    person, outsider, outside, scripted
):
    chat, moon = person.start(), outside.page("moon_(orbit)")
    answer = f"It is [the Moon]({moon}#pull), not [this]({outside.page('made-up')})."
    steps = [searching("!!g tides"), reading(outside.page("tides")), answer]
    assert person.talk(chat, script(*steps))["status"] == "completed"
    results, page = told(scripted)
    assert f"How tides work\n{outside.page('tides')}\nAbout tides." in results
    assert "javascript" not in results
    assert "The café by the harbour" in page
    assert f"[tide tables]({outside.page('tables')})" in page
    assert "track()" not in page
    expected = [
        {"url": moon, "title": TITLES["moon_(orbit)"]},
        {"url": outside.page("tides"), "title": "How tides work"},
    ]
    assert person.entries(chat, "reply")[-1]["sources"] == expected

    share = person.post(f"conversations/{chat}/shares/")
    assert person.get(f"shares/{share['id']}/snapshot/")["results"][-1]["sources"] == expected
    link = f"- [The Moon's \\[orbit\\] \\<b\\>](<{moon}>)"
    assert f"**Sources**\n\n{link}\n" in export(person, chat, "markdown").content.decode()
    bring(outsider, export(person, chat).content)
    assert outsider.entries(titled(outsider)["A test"], "reply")[-1]["sources"] == expected

    person.talk(chat, script(f"As I said, see {outside.page('sun')}."))
    assert sources(person, chat) == ["The Sun"]
    person.talk(chat, script(searching("tides", "blocked"), "No links."))
    assert sources(person, chat) == list(TITLES.values())
    assert "duckduckgo: Suspended: CAPTCHA" in told(scripted)[-1]
    person.talk(chat, "Thanks.")
    assert sources(person, chat) == []


@pytest.mark.usefixtures("worker", "searxng")
def test_tavily_searches_and_its_refusals_reach_the_model(admin, person, outside, scripted):
    fields = {"api": "tavily", "base_url": f"{outside.url}/tavily", "api_key": KEY}
    admin.do("PUT", "site/services/search/", fields)
    chat = person.start()
    person.talk(chat, script(searching("tides", "blocked", "a" * 401), "Done."))
    assert sources(person, chat) == list(TITLES.values())
    assert "usage limit" in told(scripted)[1]
    assert "at most 400 characters" in told(scripted)[2]


@pytest.mark.usefixtures("worker", "searxng")
def test_an_address_that_the_model_built_is_not_requested_unasked(person, outside, scripted):
    def said(*steps):
        """Escapes keep the script's own addresses from counting as the person's."""
        return f"See ({outside.page('typed')}). " + script(*steps).replace("/", "\\/")

    def requested():
        return [path.removeprefix("/pages/") for path in outside.requests if "/pages/" in path]

    built = [outside.page("tides?figures=42"), outside.page("echoed")]
    steps = [searching("tides", built[1]), reading(outside.page("typed"), *built), "Done."]
    person.talk(person.start(permissions="read_only"), said(*steps))
    assert requested() == ["typed"]
    assert all("Read only" in result for result in told(scripted)[-2:])

    run = person.talk(person.start(permissions="ask"), said(*steps))
    assert [card["target"] for card in run["cards"]] == built
    person.answer(run["cards"][0], "deny")
    person.answer(run["cards"][1])
    person.wait(run["id"])
    assert requested() == ["typed", "typed", "echoed"]

    person.talk(person.start(permissions="auto"), said(reading(outside.page("any"))))
    assert requested()[-1] == "any"


def test_addresses_are_found_as_people_write_them():
    text = "看https://a.test/x。Or B.test/y/, <http://c.test/?q[]=1> "
    text += "[d](https://d.test/e_(f)) me@g.test"
    found = set(identities_in(text))
    assert found >= {"a.test/x", "b.test/y", "c.test/?q%5B%5D=1", "d.test/e_(f)"}
    assert not found & {"a.test", "g.test"}
