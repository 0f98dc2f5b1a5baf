"""Whatever happens to the connection, the reply is shown whole, and once."""

import json

from playwright.sync_api import expect

from tests.scripted import script, words

REPLY = {"words": 200, "gate": "half"}


def start_reply(tab):
    tab.send(script(REPLY))
    expect(tab.replies).to_contain_text("w90")


def expect_whole_reply(tab):
    expect(tab.footers).to_have_count(1)
    expect(tab.replies).to_have_text([words(200)])


def test_a_second_tab_and_a_reload_join_mid_reply(tab, new_tab, scripted):
    start_reply(tab)
    second = new_tab().open(f"/c/{tab.conversation_id}")
    tab.page.reload()
    for each in (tab, second):
        expect(each.replies).to_contain_text(words(91))

    scripted.open_gate("half")
    expect_whole_reply(tab)
    expect_whole_reply(second)


def test_switching_away_and_back_keeps_the_reply_and_the_draft(tab, scripted):
    start_reply(tab)
    tab.composer.fill("Half a thought")
    tab.new_chat()
    expect(tab.composer).to_have_value("")
    scripted.open_gate("half")

    tab.page.go_back()
    expect_whole_reply(tab)
    expect(tab.composer).to_have_value("Half a thought")


def test_losing_the_network_is_shown_and_heals_by_itself(new_tab, scripted):
    tab = new_tab()
    tab.page.clock.install()
    start_reply(tab.open())
    tab.page.context.set_offline(True)
    expect(tab.activity).to_have_text("Reconnecting…")
    tab.page.clock.fast_forward(11_000)
    expect(tab.button("Connection lost")).to_be_visible()
    expect(tab.button("Retry")).to_be_visible()

    scripted.open_gate("half")
    tab.page.context.set_offline(False)
    expect_whole_reply(tab)


def test_a_lost_delta_is_fetched_and_a_repeated_one_is_harmless(new_tab):
    tab, deltas = new_tab(), []

    def garble(socket):
        def pass_on(message):
            if json.loads(message)["type"] == "delta":
                deltas.append(message)
                if len(deltas) == 2:
                    return
                socket.send(message)
            socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    tab.page.route_web_socket("**/socket/", garble)
    tab.open().send(script({"words": 120, "delay": 0.02, "gate": "never"}))

    expect(tab.replies).to_contain_text(words(55))
    assert words(120).startswith(tab.replies.inner_text())
    assert len(deltas) > 2
    tab.button("Stop").click()


def test_killing_daphne_mid_stream_leaves_the_whole_reply_once(tab, site, scripted):
    start_reply(tab)
    site.kill("daphne")
    expect(tab.activity).to_have_text("Reconnecting…")
    scripted.open_gate("half")

    expect_whole_reply(tab)
    assert len(scripted.turn_requests) == 1
    site.wait_healthy()


def test_without_sockets_a_visible_page_polls(new_tab, scripted):
    tab = new_tab()
    # Not routed by Playwright, which would turn off the cache that ETags depend on.
    tab.page.add_init_script(
        "WebSocket = class extends WebSocket { constructor(url) { super(`${url}blocked/`) } }"
    )
    network, statuses = tab.page.context.new_cdp_session(tab.page), []
    network.send("Network.enable")
    network.on("Network.responseReceivedExtraInfo", lambda e: statuses.append(e["statusCode"]))
    tab.page.clock.install()
    start_reply(tab.open())
    expect(tab.activity).to_have_text("Working…")
    scripted.open_gate("half")
    expect_whole_reply(tab)

    for _ in range(3):
        with tab.page.expect_request_finished(lambda request: "?since=" in request.url):
            tab.page.clock.fast_forward(3000)
        tab.frames()
    assert 304 in statuses

    tab.page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true });
        window.calls = 0;
        window.fetch = () => new Promise(() => window.calls++);
    }""")
    tab.page.clock.run_for(20_000)
    assert tab.page.evaluate("window.calls") == 0
