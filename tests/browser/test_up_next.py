"""Up next, steering and guidance, from the composer."""

import json
import re

from playwright.sync_api import expect

from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import SCREENS, expect_accessible
from tests.scripted import call, script
from tests.services import wait_until


def last_said(request):
    return json.dumps(request.body["messages"][-1])


def test_two_members_see_the_same_list_and_it_drains_with_no_tab_open(tab, new_tab, scripted):
    tab.start_turn()
    path = f"conversations/{tab.conversation_id}/"
    tab.api("PATCH", path, open=True)
    other = new_tab(MEMBER).open(tab.page.url)
    tab.queue("Apples")
    other.queue("Pears", "Plums", "Figs")
    expect(tab.row("Pears")).to_contain_text(other.api("GET", "me/")["name"])
    expect(other.row("Apples").get_by_role("button")).to_have_text(["Apples"])
    expect(other.button("Steer now")).to_have_count(0)

    other.pick_in_row("Plums", "Move to top")
    tab.row("Figs").get_by_role("button", name="Delete").click()
    for each in (tab, other):
        expect(each.queued).to_have_text(["Plums", "Apples", "Pears"])
        each.page.close()
    scripted.open_gate("half")

    wait_until(lambda: len(scripted.turn_requests) == 4)
    sent = [re.findall("Plums|Apples|Pears", last_said(each)) for each in scripted.turn_requests]
    assert sent == [[], ["Plums"], ["Apples"], ["Pears"]]


def test_rows_move_by_keyboard_and_by_drag_on_a_phone(new_tab):
    tab = new_tab(**SCREENS["dark phone"]).open()
    tab.start_turn()
    tab.queue("One", "Two", "Three")
    grip = tab.row("One").get_by_role("button", name="Move")
    grip.focus()
    for key in ("Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp"):
        tab.page.keyboard.press(key)
    expect(tab.queued).to_have_text(["Two", "One", "Three"])
    expect(grip).to_be_focused()

    tab.row("Three").get_by_role("button", name="Move").drag_to(tab.row("Two"))
    expect(tab.queued).to_have_text(["Three", "Two", "One"])
    path = f"conversations/{tab.conversation_id}/"
    wait_until(lambda: tab.api("GET", path)["queue"][0]["text"] == "Three")
    expect_accessible(tab.page)


def test_a_long_row_is_read_and_the_turn_stopped_by_keyboard_on_a_phone(new_tab):
    long = "word " * 100 + "end"
    tab = new_tab(**SCREENS["dark phone"]).open()
    tab.start_turn()
    tab.queue(long)
    tab.row("word").get_by_role("button", name="word").press("Enter")
    expect(tab.page.get_by_role("dialog")).to_contain_text(long)
    expect_accessible(tab.page)
    tab.page.keyboard.press("Escape")

    tab.button("Stop").press("Enter")
    expect(tab.up_next).to_contain_text("Paused")
    expect(tab.composer).to_be_focused()


def test_an_edit_has_the_whole_text_and_loses_neither_itself_nor_the_draft(tab, scripted):
    long = "word " * 1000 + "end"
    tab.start_turn()
    tab.queue(long)
    tab.composer.fill("My draft")
    tab.pick_in_row("word", "Edit")
    expect(tab.composer).to_have_value(long)
    tab.page.keyboard.press("Escape")
    expect(tab.composer).to_have_value("My draft")

    tab.pick_in_row("word", "Edit")
    expect(tab.composer).to_have_value(long)
    tab.send("/stop")
    expect(tab.page.get_by_role("alert")).to_contain_text("Not saved.")
    tab.send("Shorter")
    expect(tab.queued).to_have_text(["Shorter"])
    expect(tab.composer).to_have_value("My draft")

    tab.pick_in_row("Shorter", "Edit")
    tab.composer.fill("Too late")
    tab.page.reload()
    expect(tab.row("Shorter")).to_contain_text("Editing")
    scripted.open_gate("half")
    expect(tab.composer).to_have_value("Too late\n\nMy draft")
    expect(tab.page.get_by_role("alert")).to_contain_text("left Up next")
    expect(tab.messages.last).to_have_text("Shorter")


def test_every_way_of_steering_reaches_the_same_turn(new_tab, scripted):
    tab = new_tab(MEMBER).open()
    tab.send(script({"words": 8, "gate": "half", "calls": [call("read", path="a.txt")]}))
    expect(tab.composer).to_have_attribute("placeholder", re.compile("Queue.*Enter to steer"))
    tab.queue("Waits", "By row")
    tab.row("By row").get_by_role("button", name="Steer now").click()
    expect(tab.row("By row")).to_contain_text("Steering")
    tab.composer.fill("By keys")
    tab.composer.press("Control+Enter")
    tab.composer.fill("By click")
    tab.button("Send").click(modifiers=["Meta"])
    with tab.settings("Profile") as page:
        page.get_by_role("switch", name="Enter steers a turn").click()
    expect(tab.composer).to_have_attribute("placeholder", "Steer this turn")
    tab.queue("By setting")
    with tab.settings("Profile") as page:
        page.get_by_role("switch", name="Enter steers a turn").click()
    expect(tab.up_next.get_by_text("Steering")).to_have_count(4)

    scripted.open_gate("half")
    expect(tab.footers).to_have_count(2)
    steered = json.dumps(scripted.turn_requests[1].body["messages"])
    assert re.findall(r"By (row|keys|click|setting)", steered) == [
        "row",
        "keys",
        "click",
        "setting",
    ]
    assert "Waits" not in steered


def test_guidance_leaves_the_card_open_and_can_be_cancelled(tab, scripted):
    tab.send(script({"calls": [call("bash", command="true")]}))
    expect(tab.composer).to_have_attribute("placeholder", re.compile("Guide"))
    tab.queue("Be brief", "Never mind")
    expect(tab.up_next).to_contain_text("Waiting for the answer")
    with tab.page.expect_response("**/queue/*/"):
        tab.row("Never mind").get_by_role("button", name="Cancel guidance").click()
    tab.button("Approve").click()

    expect(tab.footers).to_have_count(1)
    told = json.dumps(scripted.turn_requests[-1].body["messages"])
    assert ("Be brief" in told, "Never mind" in told) == (True, False)


def test_the_21st_stays_in_the_composer_and_a_paused_list_restarts(tab):
    tab.start_turn()
    for number in range(20):
        tab.api("POST", f"conversations/{tab.conversation_id}/messages/", text=f"Row {number}.")
    tab.send("One too many")
    expect(tab.page.get_by_role("alert")).to_contain_text("Up next holds 20")
    expect(tab.composer).to_have_value("One too many")

    tab.composer.press("Escape")
    expect(tab.up_next).to_contain_text("Paused because the turn was stopped")
    tab.row("Row 7.").get_by_role("button", name="Send now").click()
    expect(tab.messages.nth(1)).to_have_text("Row 7.")
    expect(tab.messages.nth(2)).to_have_text("Row 0.")
    expect(tab.up_next).to_be_hidden()


def test_a_row_opens_in_a_side_conversation(tab):
    tab.start_turn()
    original = tab.conversation_id
    tab.queue("By the way")
    tab.pick_in_row("By the way", "Open in a side conversation")

    expect(tab.messages).to_have_text(["By the way"])
    assert tab.conversation_id != original
    assert tab.api("GET", f"conversations/{original}/")["queue"] == []
