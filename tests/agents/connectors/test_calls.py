"""Calls of connectors' tools: approvals, outages and large catalogues."""

import asyncio
import socket

from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from agents.connectors.models import Connection, Connector
from providers.models import Provider
from sandboxes.models import PrivateHost
from tests.agents.connectors.servers import tool
from tests.agents.connectors.using import (
    add,
    checked,
    everyones,
    indirect,
    offered,
    results,
    step,
    use,
)
from tests.factories import served_model
from tests.scripted import call, script
from tests.services import wait_until

LOOK, CHANGE, HANG = call("Wiki__look"), call("Wiki__change", say="it"), call("Wiki__hang")
TREE = {"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/t"}}}}
AWKWARD = [
    tool("files.read"),
    tool("files/read"),
    tool("files_read"),
    tool("files_read"),
    tool("x" * 100 + "a"),
    tool("x" * 100 + "b"),
    tool("搜索", description="nul \0"),
    tool("either", schema={"oneOf": [{"properties": {"a": {"type": "string"}}}, True], "not": {}}),
    tool("tree", schema={"$ref": "#/$defs/t", "$defs": {"t": TREE}}),
    tool("loose", schema={"properties": {"a": {"type": "array"}, "b": {"$ref": "#/no"}}}),
    tool("huge", schema={"properties": {"n": {"maximum": 10**30}}, "required": ["gone"]}),
    tool("keys", schema={"properties": {"filter[name]": {"type": "string"}}}),
]


def test_only_a_call_marked_read_only_goes_unasked_or_in_read_only(person, serve, scripted):
    server = serve()
    add(person, url=server.url)
    chat = person.start()
    run = person.talk(chat, script(step(LOOK), step(CHANGE), step(CHANGE), step(CHANGE)))
    (card,) = run["cards"]
    assert (card["action"], card["target"]) == ("Use Wiki", "change")
    assert (card["arguments"], card["owner"]) == ('{"say": "it"}', None)
    assert server.calls == [("look", None)]
    person.answer(card, similar=True)
    person.wait(run["id"])
    assert results(person, chat) == [("done", "look"), *[("done", "change it")] * 3]

    chat = person.start(permissions="read_only")
    assert [status for status, _ in use(person, chat, LOOK, CHANGE)] == ["done", "failed"]
    assert offered(scripted) == ["Wiki__look"]
    assert len(server.calls) == 5


def test_a_call_that_is_cut_off_is_unknown_and_never_repeated(person, serve, worker, monkeypatch):
    server = serve()
    add(person, url=server.url)
    chat = person.start(permissions="auto")

    def cut(off):
        before = len(server.calls)
        run = person.send(chat, script(step(HANG)))
        wait_until(lambda: len(server.calls) > before)
        off(run)
        person.wait(run)

    cut(lambda run: person.post(f"runs/{run}/stop/"))
    cut(lambda _: (worker.crash(), worker.start()))
    cut(lambda _: (server.stop(), server.start()))
    assert use(person, chat, LOOK) == [("done", "look")]
    assert [name for name, _ in server.calls] == ["hang", "hang", "hang", "look"]
    monkeypatch.setattr("agents.connectors.sdk.link.CALL_SECONDS", 0.2)
    assert use(person, chat, HANG) == [("unknown", "Wiki: It did not answer in time.")]
    assert [status for status, _ in results(person, chat)[:3]] == ["unknown"] * 3


def test_one_that_hangs_or_is_down_costs_only_its_own_tools(person, serve, scripted):
    up, down = serve(), serve()
    add(person, url=up.url)
    path = add(person, "Down", url=down.url)
    chat = person.start()
    person.talk(chat, "Hello")
    before = scripted.turn_requests[-1].body
    down.stop()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        PrivateHost.objects.create(host=host)
        hanging = person.post(everyones(person), name="Hanging", url=f"http://{host}/mcp")
        with silent.accept()[0]:
            (_, said), looked = use(person, chat, call("Down__look"), LOOK)
            assert person.get(f"{everyones(person)}{hanging['id']}/")["status"] == "checking"
    assert looked == ("done", "look")
    assert said.startswith("Nothing ran. Down: It could not be reached.")
    wait_until(lambda: person.get(path)["status"] == "failing")

    down.start()
    assert use(person, chat, call("Down__look")) == [("done", "look")]
    after = scripted.turn_requests[-1].body
    assert (after["tools"], after["messages"][0]) == (before["tools"], before["messages"][0])
    wait_until(lambda: person.get(path)["status"] == "ready")
    assert "could not be reached" in person.get(path)["error"]


def test_any_catalogue_gives_valid_requests_to_every_kind_of_provider(person, serve, scripted):
    many = [tool(f"thing_{n}", description=f"Fetches thing {n}.") for n in range(299)]
    large = serve([*many, tool("refundInvoice", description="Gives money back.")])
    awkward = serve(AWKWARD)
    assert person.get(add(person, "Large", url=large.url))["tool_count"] == 300
    listed = person.get(f"{add(person, '1 odd_name!', url=awkward.url)}tools/")["results"]
    aliases = {each["name"]: each["alias"] for each in listed}
    assert len(set(aliases.values())) == len(AWKWARD) - 1
    chat = person.start(permissions="auto")

    (_, found), *called = use(
        person,
        chat,
        call("search_connectors", query="refund invoices"),
        indirect("Large__refundInvoice"),
        call(aliases["files.read"]),
        call(aliases["x" * 100 + "b"]),
        indirect(aliases["keys"]),
    )

    assert found.startswith("## Large__refundInvoice\n")
    assert [text for _, text in called] == ["refundInvoice", "files.read", "x" * 100 + "b", "keys"]
    direct = [alias for name, alias in aliases.items() if name != "keys"]
    assert offered(scripted) == [*direct, "search_connectors", "call_connector"]
    tools = {each["function"]["name"]: each for each in scripted.turn_requests[-1].body["tools"]}
    loose = tools[aliases["loose"]]["function"]["parameters"]["properties"]
    assert (loose["a"], "$ref" in str(tools)) == ({"type": "array", "items": {}}, False)
    for kind in Provider.Kind.values:  # The scripted server refuses what a real one would.
        model = served_model(scripted, name=f"as-{kind}", kind=kind)
        assert person.talk(chat, "Again", model=model.name)["status"] == "completed"


def test_a_private_address_is_refused_unless_a_site_admin_allows_it(person, serve):
    server = serve()
    path = add(person, url=server.url)
    chat = person.start()
    assert use(person, chat, LOOK) == [("done", "look")]
    PrivateHost.objects.all().delete()

    status, refusal = person.ask("POST", everyones(person), {"name": "New", "url": server.url})
    assert (status, refusal["code"]) == (400, "private_address")
    assert "is not a public address" in use(person, chat, LOOK)[0][1]
    person.post(f"{path}check/")
    assert "is not a public address" in checked(person, path)["error"]
    assert len(server.calls) == 1


def test_what_is_no_mcp_server_is_told_apart(person, serve, monkeypatch):
    monkeypatch.setattr("agents.connectors.sdk.remote.MAX_ANSWER_BYTES", 1000)
    server, inside = serve(), serve()
    PrivateHost.objects.filter(host__endswith=inside.port).delete()
    server.pages = {
        "/moved": RedirectResponse(inside.url),
        "/a-key-in-the-path": RedirectResponse(inside.url.replace("mcp", "a-key-in-the-path")),
        "/page": HTMLResponse("<p>Hello"),
        "/broken": Response(status_code=502),
        "/large": JSONResponse("x" * 2000),
    }
    causes = [
        "not followed",
        "/… not followed",
        "text/html",
        "HTTP 502",
        "Its answer is over",
        "HTTP 404",
    ]
    made = [
        person.post(everyones(person), name=path, url=server.url.replace("/mcp", path))
        for path in [*server.pages, "/nothing"]
    ]
    for each, cause in zip(made, causes, strict=True):
        assert cause in checked(person, f"{everyones(person)}{each['id']}/")["error"]

    server.pages["/mcp"] = lambda *_: asyncio.Future()
    monkeypatch.setattr("agents.connectors.sdk.link.OPEN_SECONDS", 0.1)
    assert person.get(add(person, url=server.url))["error"] == "It did not answer in time."


def test_bad_settings_are_refused_with_their_cause(person):
    person.post(everyones(person), name="A b", command="true")
    for fields, cause in [
        ({}, "either a `url` or a `command`"),
        ({"url": "ftp://a.test/"}, "Give an address such as"),
        ({"url": "https://me:secret@a.test/"}, "no user name"),
        ({"command": "true", "auth": "oauth"}, "takes no credential"),
        ({"command": "true", "key": "a\nb"}, "on one line"),
        ({"command": "true", "header": "Host"}, "uses that header"),
        ({"command": "true", "name": "a_B"}, "too like “A b”"),
    ]:
        assert cause in person.ask("POST", everyones(person), {"name": "x"} | fields)[1]["message"]
    assert Connector.objects.count() == Connection.objects.count() == 1
