"""The Conversation memory ring, `/compact` and `/clear`."""

import re

from playwright.sync_api import expect


def test_the_ring_follows_the_selected_models_window(tab):
    def give_windows(route):
        page = route.fetch().json()
        for model in page["results"]:
            model["window"] = int(
                tokens / {"scripted": 0.605, "scripted-too": 0.855}[model["name"]]
            )
        route.fulfill(json=page)

    tab.ask("Hello")
    tokens = tab.api("GET", f"conversations/{tab.conversation_id}/")["memory"]["tokens"]
    ring = tab.page.get_by_role("button", name="Conversation memory")
    expect(ring).to_have_attribute("title", re.compile(f"{tokens:,} of 200,000 tokens"))
    expect(ring).not_to_have_attribute("data-tone", re.compile("."))

    tab.page.route("**/api/v1/models/", give_windows)
    tab.page.reload()
    expect(ring).to_have_text("60%")
    expect(ring).to_have_attribute("data-tone", "warning")
    tab.pick("Model:", "scripted-too")
    expect(ring).to_have_text("85%")
    expect(ring).to_have_attribute("data-tone", "error")


def test_a_summary_is_confirmed_named_and_announced(tab, scripted):
    toasts = tab.page.locator(".toasts")
    tab.ask("Hello")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Scripted title")
    scripted.respond = lambda body: None if body.get("tools") else {"words": 6, "gate": "summary"}
    tab.page.get_by_role("button", name="Conversation memory").click()
    tab.button("Summarise now").press("Enter")
    expect(tab.button("Summarise")).to_be_focused()
    tab.page.keyboard.press("Enter")

    expect(tab.page.locator(".composer")).to_contain_text("Summarising conversation")
    expect(tab.button("Stop")).to_have_count(0)
    tab.composer.press("Escape")
    tab.queue("Afterwards")
    expect(tab.button("Steer now")).to_have_count(0)
    with tab.page.expect_response("**/queue/*/"):
        tab.button("Delete").click()
    scripted.open_gate("summary")
    expect(toasts).to_contain_text("Conversation summarised")
    expect(tab.button("Conversation memory: Summarised")).to_be_visible()

    tab.send("/compact the names")
    expect(toasts).to_contain_text("nothing to summarise")
    expect(tab.messages).to_have_text(["Hello"])


def test_clear_makes_no_bubble_even_on_its_way(tab):
    tab.ask("Hello")
    held = []
    tab.page.route("**/messages/", lambda route: held.append(route))
    with tab.page.expect_request("**/messages/"):
        tab.send("/clear")
    tab.frames()
    assert tab.messages.all_inner_texts() == ["Hello"]

    held[0].continue_()
    expect(tab.page.locator(".toasts")).to_contain_text("starts afresh")
    expect(tab.messages).to_have_text(["Hello"])
