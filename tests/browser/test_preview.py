"""Preview shows the app that runs in the sandbox, and keeps it apart from CubePlex."""

import io
import json
import socket
import tarfile
import time
from contextlib import closing
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.browser.test_tasks import bash, panel_of, start
from tests.conversations.test_previews import APP
from tests.scripted import call, script

PART = 3 << 20
VITE = ["vite", "esbuild", "@esbuild", "rollup", "@rollup", "fdir", "picomatch", "tinyglobby"]
VITE += ["postcss", "nanoid", "picocolors", "source-map-js"]
REACH = """async (site) => {
  document.cookie = "planted=1; Domain=localhost; Path=/; SameSite=None; Secure";
  const tried = (work) => work().then((value) => value, () => "refused");
  const options = { credentials: "include" };
  await fetch(`${site}/accounts/logout/`, { ...options, method: "POST", mode: "no-cors" });
  const socket = new WebSocket(`${site.replace("http", "ws")}/api/v1/socket/`);
  return {
    socket: await new Promise((done) => { socket.onclose = (event) => done(event.code); }),
    parent: await tried(async () => parent.document.title),
    api: await tried(() => fetch(`${site}/api/v1/me/`, options).then((answer) => answer.text())),
    sent: (await (await fetch("/", { method: "POST" })).json()).Cookie,
  };
}"""


def upload(tab, name, data):
    address = f"conversations/{tab.conversation_id}/files/uploads/{uuid4()}/"
    context = tab.page.context
    token = next(each["value"] for each in context.cookies() if each["name"] == "csrftoken")
    for at in range(0, len(data), PART):
        part = {"data": data[at : at + PART], "headers": {"X-CSRFToken": token}}
        assert context.request.put(f"/api/v1/{address}?offset={at}", **part).ok
    tab.api("POST", address, name=name, size=len(data))


def test_an_app_comes_up_is_followed_and_never_acts_as_cubeplex(new_tab, site, scripted):
    tab = start(new_tab())
    upload(tab, "app.py", APP.read_bytes())
    # As localhost, the site is the parent domain of its previews.
    context, here = tab.page.context, site.url.replace("127.0.0.1", "localhost")
    context.add_cookies([each | {"domain": "localhost"} for each in context.cookies()])
    tab.open(tab.page.url.replace(site.url, here))
    app, address = tab.page.frame_locator("iframe"), tab.page.get_by_label("Address")

    tab.ask(script(bash("python app.py 4000 --wait", background=True), "Started."))
    app.get_by_role("button", name="Cart").click()
    expect(address).to_have_value("localhost:4000/cart?step=2")
    tab.page.reload()
    expect(address).to_have_value("localhost:4000/cart?step=2")
    expect(tab.footers).to_have_count(1)
    tab.ask("Make this page blue.")
    assert "http://localhost:4000/cart?step=2 open in Preview" in json.dumps(
        scripted.turn_requests[-1].body
    )
    expect_accessible(tab.page)

    reached = tab.page.frames[1].evaluate(REACH, here)
    assert reached.pop("sent").replace("planted=1", "").strip("; ") == "basket=1; second=2"
    assert reached == {"socket": 4401, "parent": "refused", "api": "refused"}
    assert "planted" not in tab.page.evaluate("document.cookie")
    assert context.request.get(f"{here}/api/v1/me/").ok

    address.fill("https://example.com")
    address.press("Enter")
    expect(panel_of(tab).get_by_role("alert")).to_contain_text("only the sandbox")
    address.fill("about")
    address.press("Enter")
    expect(app.locator("html")).to_have_js_property("baseURI", url_of(tab, 4000) + "about")
    tab.api("POST", f"conversations/{tab.conversation_id}/stop-all/", generation=0)
    expect(panel_of(tab)).to_contain_text("The app is not running")


def url_of(tab, port):
    return tab.api("POST", f"conversations/{tab.conversation_id}/previews/", port=port)["url"]


def write(path, content):
    return {"calls": [call("write", path=path, content=content)]}


@pytest.mark.slow
def test_a_vite_app_reloads_hot_after_an_edit(new_tab, scripted):
    tab, packed = start(new_tab()), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in VITE:
            archive.add(settings.ROOT / "web" / "node_modules" / name, f"node_modules/{name}")
    upload(tab, "packages.tar", packed.getvalue())
    page = '<!doctype html><h1></h1><input><script type="module" src="/main.js"></script>'
    main = 'document.querySelector("h1").textContent = "First";\nimport.meta.hot.accept();'
    serve = bash("tar xf packages.tar && node node_modules/vite/bin/vite.js", background=True)
    tab.ask(script(write("index.html", page), write("main.js", main), serve, "It is up."))
    app = tab.page.frame_locator("iframe")
    expect(app.get_by_role("heading")).to_have_text("First", timeout=60_000)
    app.get_by_role("textbox").fill("kept")

    tab.ask(script(write("main.js", main.replace("First", "Second")), "Changed this page."))
    expect(app.get_by_role("heading")).to_have_text("Second")
    expect(app.get_by_role("textbox")).to_have_value("kept")
    assert "http://localhost:5173/ open in Preview" in json.dumps(scripted.turn_requests[-1].body)
    with tab.page.context.expect_page() as opened:
        tab.page.get_by_role("link", name="Open in a new tab").click()
    expect(opened.value.get_by_role("heading")).to_have_text("Second")
    assert opened.value.evaluate("opener") is None


@pytest.mark.slow
@pytest.mark.parametrize("upgrade", [False, True])
def test_a_reader_who_stops_holds_the_app_back(new_tab, site, upgrade):
    tab = start(new_tab())
    upload(tab, "app.py", APP.read_bytes())
    tab.ask(script(bash("python app.py 4000"), "Started."))
    head = f"GET /flood HTTP/1.1\r\nHost: {urlsplit(url_of(tab, 4000)).netloc}\r\n"
    if upgrade:
        head += "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        head += f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
    with closing(socket.create_connection(("127.0.0.1", site.port), 30)) as reader:
        reader.sendall(f"{head}\r\n".encode())
        assert reader.recv(12) == (b"HTTP/1.1 101" if upgrade else b"HTTP/1.1 200")
        time.sleep(3)  # What must not happen has no condition to wait on.
        sent = (site.home / "sandboxes" / tab.conversation_id / "workspace" / "sent").read_text()
        assert int(sent) < 30
        assert len(reader.makefile("rb").read(200 << 20)) == 200 << 20
