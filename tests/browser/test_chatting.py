"""Sending a message, and reading the reply."""

import re

from playwright.sync_api import expect

from tests.scripted import script, words


def test_the_first_message_makes_a_conversation_that_streams_and_is_titled(tab, scripted):
    scripted.side_text = "A first chat"
    tab.send(script({"think": "Let me see.", "words": 40, "gate": "half"}))

    expect(tab.replies).to_contain_text("w5")
    expect(tab.replies).not_to_contain_text("w39")
    row = tab.sidebar.locator(f'[href="/c/{tab.conversation_id}"]')
    expect(tab.sidebar.get_by_role("region", name="Working")).to_contain_text("A first chat")
    expect(row).to_have_attribute("aria-current", "page")
    expect(tab.composer).to_be_focused()
    tab.button("Reasoning").click()

    scripted.open_gate("half")
    expect(tab.sidebar.get_by_role("region", name="Today")).to_contain_text("A first chat")
    expect(tab.replies).to_have_text([words(40)])
    expect(tab.page.locator(".reasoning")).to_have_text("Let me see.")
    expect(tab.messages).to_have_count(1)
    expect(tab.page).to_have_title("A first chat · CubePlex")


def test_only_a_plain_enter_sends(tab):
    tab.composer.press("Enter")
    tab.composer.press_sequentially("one")
    tab.composer.press("Shift+Enter")
    keyboard = tab.page.context.new_cdp_session(tab.page)
    keyboard.send("Input.imeSetComposition", {"text": "に", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    keyboard.send("Input.insertText", {"text": "二"})
    # Safari reports the confirming Enter after the composition has ended.
    tab.composer.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(tab.composer).to_have_value("one\n二")

    tab.composer.press("Enter")
    expect(tab.footers).to_have_count(1)
    assert tab.messages.all_inner_texts() == ["one\n二"]


def test_model_and_effort_can_change_on_any_message(tab, scripted):
    tab.ask("First")
    tab.pick("Model:", "scripted-too")
    tab.pick("Effort:", "High")
    tab.ask("Second")

    assert [each.body["model"] for each in scripted.turn_requests] == ["scripted", "scripted-too"]
    tab.page.reload()
    expect(tab.button("Model: scripted-too")).to_be_visible()
    expect(tab.button("Effort: High")).to_be_visible()


def test_a_message_sent_during_a_run_waits_in_up_next(tab, scripted):
    tab.send(script({"words": 20, "gate": "half"}))
    tab.send("And then this")
    expect(tab.replies).to_contain_text("w1")
    expect(tab.queued).to_have_text(["And then this"])
    expect(tab.messages).to_have_count(1)

    scripted.open_gate("half")
    expect(tab.footers).to_have_count(2)
    expect(tab.messages).to_have_text([re.compile("SCRIPT"), "And then this"])
    expect(tab.up_next).to_be_hidden()


def test_the_footer_copies_the_reply_and_leads_to_the_trace(new_tab):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open()
    tab.ask(script("Some **bold** words"))

    tab.button("Copy reply").click()
    assert tab.page.evaluate("navigator.clipboard.readText()") == "Some **bold** words"
    tab.page.get_by_role("button", name=re.compile(r"\d tokens|K tokens")).click()
    expect(tab.page.get_by_role("dialog", name="Tokens")).to_contain_text("Conversation")
    tab.page.keyboard.press("Escape")

    tab.button("Info").click()
    tab.button("Copy run id").click()
    run = tab.page.evaluate("navigator.clipboard.readText()")
    with tab.page.expect_popup() as popup:
        tab.page.get_by_role("link", name="Open trace").click()
    expect(popup.value.locator("#content")).to_contain_text(run)


def test_a_title_is_renamed_in_place(tab):
    tab.ask("Hello")
    title = tab.page.get_by_role("heading", level=1)
    field = tab.page.get_by_role("textbox", name="Title")
    expect(title).to_have_text("Scripted title")

    title.get_by_role("button").click()
    field.fill("Never mind")
    field.press("Escape")
    expect(title).to_have_text("Scripted title")

    tab.pick("Conversation menu", "Rename")
    tab.page.keyboard.type("My own title")
    field.press("Enter")
    expect(tab.sidebar.locator("[aria-current]")).to_have_text("My own title")
    tab.page.reload()
    expect(title).to_have_text("My own title")


def test_a_long_paste_is_folded(tab):
    tab.ask("\n".join(f"line {number}" for number in range(300)))
    expect(tab.messages).not_to_contain_text("line 299")
    tab.button("Show all").click()
    expect(tab.messages).to_contain_text("line 299")


def test_a_menu_stays_on_a_short_screen(new_tab):
    tab = new_tab(viewport={"width": 375, "height": 330}).open()
    tab.page.get_by_role("button", name="Effort:").click()
    expect(tab.page.get_by_role("menu")).to_be_in_viewport(ratio=1)
