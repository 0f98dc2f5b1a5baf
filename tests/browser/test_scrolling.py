"""The reading position, and what is redrawn."""

from playwright.sync_api import expect

from tests.scripted import script

FROM_END = "box => box.scrollHeight - box.scrollTop - box.clientHeight"
ADD_HISTORY = """
from conversations.models import Conversation, Entry
conversation = Conversation.objects.get(pk={id!r})
Entry.objects.bulk_create(
    Entry(conversation=conversation, number=conversation.length + n, seq=conversation.seq,
          kind="message" if n % 2 else "reply",
          blocks=[{{"type": "text", "text": f"Entry {{n}}."}}])
    for n in range(1, 2001)
)
conversation.length += 2000
conversation.save()
"""


def paragraphs(count, size=1):
    return [f"Paragraph {number}. {'More words. ' * size}\n\n" for number in range(count)]


def test_reading_further_up_stays_put_while_the_reply_grows(tab, scripted):
    tab.send(script({"text": paragraphs(120), "gate": "half"}))
    expect(tab.replies.get_by_text("Paragraph 55.")).to_be_in_viewport()
    tab.scroller.evaluate("box => box.scrollBy(0, -700)")
    expect(tab.button("Jump to latest")).to_be_visible()
    place = tab.replies.get_by_text("Paragraph 30.").bounding_box()

    scripted.open_gate("half")
    expect(tab.footers).to_have_count(1)
    tab.frames()
    assert tab.replies.get_by_text("Paragraph 30.").bounding_box() == place

    tab.button("Jump to latest").click()
    expect(tab.footers).to_be_in_viewport()
    expect(tab.button("Jump to latest")).to_be_hidden()


def test_a_200_kb_reply_redraws_only_its_growing_block(tab, scripted):
    tab.ask("An earlier turn")
    reply = {"text": paragraphs(400, size=41), "gate": "half", "delay": 0.002}
    scripted.respond = lambda body: reply if body.get("tools") else None
    tab.send("Go on at length")
    expect(tab.replies.last).to_contain_text("Paragraph 190.")
    tab.page.evaluate("""() => {
        const [earlier, growing] = document.querySelectorAll(".entry > .markdown");
        window.settled = [earlier, ...[...growing.children].slice(0, 190)];
        window.redraws = 0;
        const observer = new MutationObserver((records) => { window.redraws += records.length });
        const all = { subtree: true, childList: true, characterData: true, attributes: true };
        for (const block of window.settled) observer.observe(block, all);
    }""")

    scripted.open_gate("half")
    tab.composer.press_sequentially("Typed meanwhile")
    expect(tab.footers).to_have_count(2)

    expect(tab.replies.last.locator("p")).to_have_count(400)
    expect(tab.composer).to_have_value("Typed meanwhile")
    assert tab.page.evaluate("settled.every((block) => block.isConnected)")
    assert tab.page.evaluate("redraws") == 0
    tab.frames()
    assert tab.scroller.evaluate(FROM_END) < 2


def test_a_long_conversation_opens_at_its_end_and_loads_upwards_without_a_jump(tab, site):
    tab.ask("Hello")
    site.manage("shell", "-c", ADD_HISTORY.format(id=tab.conversation_id))
    tab.page.reload()
    entries = tab.page.locator(".entry")
    expect(tab.page.get_by_text("Entry 2000.")).to_be_in_viewport()
    expect(entries).to_have_count(50)

    # At the very top the browser does not hold the place for us; further down it does.
    for top, count in ((0, 100), (300, 150)):
        oldest = tab.page.get_by_text(entries.first.inner_text())
        place = oldest.evaluate(
            """(entry, top) => {
                entry.closest(".scroller").scrollTop = top;
                return entry.getBoundingClientRect().top;
            }""",
            top,
        )
        expect(entries).to_have_count(count)
        tab.frames()
        assert abs(oldest.bounding_box()["y"] - place) <= 1
