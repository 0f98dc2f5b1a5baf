"""The agent's browser, on pages that its own sandbox serves."""

import asyncio
import re
import struct
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from uuid import uuid4

import pytest
from pydantic import ValidationError

from agents.offers import Setting
from agents.tools import browser
from conversations.models import Entry
from sandboxes import desktop
from sandboxes.client import SandboxUnavailableError
from sandboxes.instances import Instance
from sandboxes.streams import FileRefusalError
from sandboxes.supervisor.desktop import control, places, programs, viewers
from sandboxes.supervisor.desktop.browser import Tab
from tests.agents.tools.conftest import Agent
from tests.sandboxes.pages import SERVE, SITE

ANA, BO = (SimpleNamespace(pk=name.lower(), name=name) for name in ("Ana", "Bo"))
LIST_SOCKETS = "find /tmp /run ~ -type s; awk '$4 ~ /10000/ && $8 ~ /@/' /proc/net/unix"
GREET_X = """python -c "
import socket
x = socket.socket(socket.AF_UNIX); x.connect('/tmp/.X11-unix/X0'); x.settimeout(1)
x.sendall(b'l\\0\\x0b' + bytes(9)); print(x.recv(1))" """


def ref(page, called):
    return int(re.search(rf'\[(\d+) \w+ "{called}"', page)[1])


@pytest.fixture
async def do(agent, transactional_db):
    """Acts in a browser, and returns what the model would be told."""
    assert not desktop.problem(), desktop.INSTALL
    for name, text in SITE.items():
        await agent.put(name, text.encode())
    await agent.use("bash", command=SERVE)

    async def act(action, *, fails=False, **arguments):
        result = await agent.use("browser", action=action, **arguments)
        assert result.failed == fails, result.text
        return result.text

    return act


@pytest.mark.slow
async def test_a_form_is_read_filled_and_sent_through_frames_dialogs_and_tabs(agent, do):
    assert (await agent.use("browser_read")).failed
    page = await do("open", url="localhost:8000")
    assert "# Orders\nPlain and bold 报告" in page
    assert "Item | Price\nTea | 3" in page
    assert "Unseen" not in page
    card = await agent.propose("browser", action="type", ref=ref(page, "Name"), text="Zoë")
    assert (card.action, card.target) == ('Type in textbox "Name"', "On http://localhost:8000")
    assert "“Zoë”" in card.risk

    await do("select", ref=ref(page, "Size"), text="Large")
    await do("click", ref=ref(page, "Gift"))
    await do("type", ref=ref(page, "Day"), text="2031-02-03")
    assert "Framed click" in await do("click", ref=ref(page, "In a frame"))
    assert "Opened" in await do("click", text="A clickable box")
    assert "covered by" in await do("click", ref=ref(page, "Beneath"), fails=True)
    assert 'A dialog (prompt) is open: "Why?"' in await do("click", ref=ref(page, "Explain"))
    assert "dialog is open" in await do("back", fails=True)
    assert "Because" in await do("accept", text="Because")
    assert "Scrolled" in await do("scroll")
    for name in ("prices.csv", "prices-2.csv"):
        assert f"Downloaded downloads/{name}" in await do("click", ref=ref(page, "Prices"))
        assert (agent.folder / "downloads" / name).read_text() == SITE["prices.csv"]
    assert "Chose prices.csv" in await do("upload", ref=ref(page, "Receipt"), path="prices.csv")
    assert await do("screenshot") == "Saved screenshots/page.png."
    assert (agent.folder / "screenshots/page.png").read_bytes().startswith(b"\x89PNG")

    assert "Tabs: 1. Shop; 2. Notes (active)" in await do("click", ref=ref(page, "Notes"))
    assert "not on the page" in await do("click", ref=ref(page, "Gift"), fails=True)
    assert "Page: Shop" in await do("switch_tab", tab=1)
    assert "Tabs:" not in await do("close_tab", tab=2)
    await do("type", ref=ref(page, "Name"), text="Zoë!")
    await do("press", text="Backspace")
    sent = await do("press", text="Enter")
    assert "long.html?name=Zo%C3%AB&size=Large&gift=on&day=2031-02-03" in sent
    rest = await agent.use("browser_read", offset=int(re.search(r"offset=(\d+)", sent)[1]))
    assert re.findall(r"Row (\d+)", sent + rest.text) == [str(n) for n in range(1200)]
    assert "Page: Shop" in await do("back")

    # The same server, at an address that the browser may reach only through the proxy.
    assert "Blocked 127.0.0.2" in await do("new_tab", url="https://127.0.0.2:8000", fails=True)
    assert "Blocked 127.0.0.2" in await do("open", url="http://127.0.0.2:8000/")
    assert "Page: Notes" in await do("open", url="./notes.html")

    call = agent.call()
    await agent.use("browser", call, action="press", text="a")
    with pytest.raises(SandboxUnavailableError, match="cut off"):
        await agent.use("browser", call, action="press", text="a")
    await agent.use("bash", command="pkill -KILL -o chromium")  # The sandbox's own.
    assert "Page: Shop" in await do("open", url="localhost:8000")


async def watch(sandbox, user):
    reader, writer = await asyncio.open_unix_connection(sock=await desktop.view(sandbox, user))
    writer.write(await reader.readexactly(12) + b"\1\1")
    await reader.readexactly(2 + 4 + 24 + len("Sandbox"))

    async def press(key, moves=(True, False)):
        writer.write(b"".join(struct.pack("!B?xxI", 4, down, ord(key)) for down in moves))
        writer.write(struct.pack("!B?4H", 3, False, 0, 0, 1, 1))  # Its answer comes after the key.
        await reader.read(65536)

    return press, writer


@pytest.mark.slow
async def test_only_the_person_in_control_reaches_the_screen_and_the_agent_is_shut_out(agent, do):
    sandbox = agent.sandbox
    page = await do("open", url="localhost:8000/notes.html")
    (ana, first), (bo, second) = await watch(sandbox, ANA), await watch(sandbox, BO)
    with closing(first), closing(second):
        assert (await agent.use("bash", command=GREET_X)).text == r"b'\x01'"
        await ana("x")
        waiting = asyncio.create_task(agent.use("browser_read", wait_for="never"))
        await agent.use("bash", command="true")
        assert (await desktop.take_over(sandbox, ANA))["controller"]["name"] == "Ana"
        assert "Ana has taken over" in (await waiting).text
        with pytest.raises(FileRefusalError, match="Ana has control"):
            await desktop.take_over(sandbox, BO)
        await bo("y")
        await ana("k")
        assert "nothing was done" in await do("type", ref=ref(page, "Note"), text="z", fails=True)
        assert "TimeoutError" in (await agent.use("bash", command=GREET_X)).text
        assert [each["port"] for each in await sandbox.ports()] == [8000]
        sockets = await agent.use("bash", command=LIST_SOCKETS)
        assert sockets.text == "/tmp/.X11-unix/X0"

        await ana("\uffe1", [True])  # Shift, which is still down as she hands back.
        await desktop.hand_back(sandbox, ANA)
        await ana("w")
        after = (await agent.use("browser_read", wait_for="Shift is up")).text
    assert '"Note" = "k"] Shift is up' in after
    assert "A person has used the browser" in after


@pytest.mark.parametrize("holder", [None, "ana", "bo"])
async def test_a_viewer_gets_pictures_but_its_input_passes_only_with_control(holder):
    held, viewer, sent = control.Control(), asyncio.StreamReader(), bytearray()
    if holder:
        held.take({"id": holder, "name": holder})
    greeting, update = b"RFB 003.008\n\1\1", b"\3" + bytes(9)
    key_and_click, clipboard = b"\4\1\0\0\0\0\0a\5\1\0\1\0\1", b"\6" + bytes(6) + b"\1a"
    asked, kept = struct.pack("!BxH2i", 2, 2, 7, -258), struct.pack("!BxHi", 2, 1, 7)
    viewer.feed_data(greeting + asked + key_and_click + clipboard + update + b"\xff" + update)
    server = SimpleNamespace(write=sent.extend, drain=lambda: asyncio.sleep(0))
    await viewers.pass_on(viewer, server, held, {"id": "ana", "name": "Ana"})
    assert sent == greeting + kept + key_and_click * (holder == "ana") + update


def test_control_lapses_when_its_holder_has_gone_or_does_nothing(monkeypatch):
    monkeypatch.setattr(control, "time", SimpleNamespace(monotonic=lambda: 0))
    held, ana = control.Control(), {"id": "ana", "name": "Ana"}
    held.take(ana)
    with held.viewing(ana):
        held.lapse(100)
    held.lapse(159)
    assert held.admits(ana)
    held.lapse(161)
    assert not held.admits(ana)
    held.take(ana)
    with held.viewing(ana):
        held.lapse(control.IDLE_SECONDS + 1)
    assert held.free.is_set()


def test_it_is_offered_only_where_it_may_and_can_run(person, sandbox_host, monkeypatch):
    def offered(*, read_only=False, sandbox=True):
        return bool(browser.offer(Setting(None, None, 100_000, read_only, sandbox)))

    monkeypatch.setattr(programs, "PLACES", {"Chromium": ["/bin/sh"]})
    assert [offered(), offered(read_only=True), offered(sandbox=False)] == [True, False, False]
    path = f"conversations/{person.start()}/desktop/"
    assert person.ask("PUT", f"{path}control/")[1]["code"] == "not_running"
    chat = path.removesuffix("desktop/")
    assert person.ask("PATCH", chat, {"open": True})[1]["code"] == "sign_ins"
    assert person.do("PATCH", chat, {"open": True, "confirm_private": True})["open"]

    monkeypatch.setattr(programs, "PLACES", {"Chromium": []})
    assert not offered()
    state = person.get(path)
    assert "does not have Chromium" in state["problem"]
    assert (state["running"], state["fix"]) == (False, desktop.INSTALL)
    assert person.ask("POST", path, {})[1]["code"] == "no_desktop"


@pytest.mark.parametrize(
    "given",
    [
        {"action": "open"},
        {"action": "open", "url": "javascript:1"},
        {"action": "click"},
        {"action": "screenshot", "path": "notes.md"},
    ],
)
def test_an_action_that_lacks_what_it_needs_is_invalid(given):
    with pytest.raises(ValidationError):
        browser.Arguments.model_validate(given)


async def test_a_fork_gets_the_home_folder_but_not_the_sign_ins(agent):
    await agent.use("bash", command="cd; mkdir .browser .kept; touch .browser/Cookies .kept/note")
    fork = replace(agent.sandbox, key=str(uuid4()))
    await fork.copy_from(agent.sandbox)
    try:
        there = Agent(fork, await fork.wake())
        found = await there.use("bash", command="cd; find . -name Cookies -o -name note")
        assert found.text == "./.kept/note"
    finally:
        Instance(fork.key).end()


@pytest.mark.slow
async def test_agents_that_share_the_browser_each_stay_on_their_own_page(agent, do):
    ana, bo = Entry(conversation_id=uuid4()), Entry(conversation_id=uuid4())

    async def use(entry, name, **arguments):
        return (await agent.use(name, replace(agent.call(), entry=entry), **arguments)).text

    shop = await use(ana, "browser", action="open", url="localhost:8000")
    await use(ana, "browser", action="type", ref=ref(shop, "Name"), text="Ana")
    await use(bo, "browser", action="open", url="./notes.html")
    enter = browser.Arguments(action="press", text="Enter")
    card = await (await browser.TOOL.variant(ana, enter)).propose(agent.sandbox, enter)
    assert card.target == "On http://localhost:8000"
    assert "long.html?name=Ana" in await use(ana, "browser", action="press", text="Enter")
    assert "Page: Notes" in await use(bo, "browser_read")


def test_there_are_tabs_for_only_so_many_agents():
    held = places.Places()
    tabs = [Tab(str(number), "") for number in range(places.MOST)]
    for tab in tabs:
        held.leave(tab.id, tab)
    assert (held.find("0", tabs), held.find("0", tabs[1:])) == (tabs[0], None)
    assert held.is_anothers("new", tabs[0]) and not held.is_anothers("0", tabs[0])
    held.leave("0", tabs[0])
    assert held.vacate(tabs) is tabs[1]
    assert held.vacate(tabs) is None
