"""Going back to a visited conversation, and scrolling through a very long one."""

from statistics import median

import pytest
from playwright.sync_api import expect

FAR_BACK = 600  # Entries.
ADD_HISTORY = """
from conversations.models import Conversation, Entry
conversation = Conversation.objects.get(pk={id!r})
MORE = "Some **more** words. " * 9 + "\\n\\n- One\\n- Two\\n\\n```py\\nprint(1)\\n```\\n\\n"
Entry.objects.bulk_create(
    Entry(conversation=conversation, number=n, seq=conversation.seq,
          kind=["outcome", "message", "reply"][n % 3], status="done" if n % 3 else "completed",
          blocks=[{{"type": "text", "text": f"Entry {{n}}. " + MORE * (n % 3 // 2) * (n % 4)}}])
    for n in range(4, 20_002)
)
conversation.length = 20_001
conversation.save()
"""
# Returns the furthest that an entry on screen strayed from where the scrolling put it.
SCROLL_TO = """async (box, [target, step]) => {
    const frame = () => new Promise(requestAnimationFrame);
    let worst = 0;
    while (!box.querySelector(`[data-number="${target}"]`)) {
        const row = [...box.querySelectorAll("[data-number]")]
            .find((each) => each.getBoundingClientRect().top > 0);
        const before = box.scrollTop;
        const top = row.getBoundingClientRect().top;
        box.scrollTop += step;
        const expected = top - (box.scrollTop - before);
        await frame();
        await frame();
        worst = Math.max(worst, Math.abs(row.getBoundingClientRect().top - expected));
    }
    return worst;
}"""
# A message posted from an animation frame is handled once that frame has been painted.
SWITCH = """async (link) => {
    const start = performance.now();
    link.click();
    await new Promise(requestAnimationFrame);
    const drawn = document.querySelectorAll(".entry").length;
    const channel = new MessageChannel();
    channel.port2.postMessage(null);
    await new Promise((done) => { channel.port1.onmessage = done });
    return { ms: performance.now() - start, drawn };
}"""
ON_SCREEN = """(box) => [...box.querySelectorAll(".entry")]
    .map((row) => [row.dataset.number, Math.round(row.getBoundingClientRect().top)])
    .filter(([, top]) => top > 0 && top < box.clientHeight)"""


def settle(tab):
    """Wait until no edge is near enough to the screen to bring more entries."""
    tab.page.wait_for_function("""() => [...document.querySelectorAll(".edge")].every((edge) =>
        edge.getBoundingClientRect().bottom < -750 || edge.getBoundingClientRect().top > 1300)""")
    tab.frames()


@pytest.mark.parametrize("timed", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_long_conversation_scrolls_without_a_jump_and_comes_back_at_once(tab, site, timed):
    tab.ask("A short one")
    short = tab.sidebar.locator(f'[href="/c/{tab.conversation_id}"]')
    tab.new_chat()
    tab.ask("A long one")
    long = tab.sidebar.locator(f'[href="/c/{tab.conversation_id}"]')
    site.manage("shell", "-c", ADD_HISTORY.format(id=tab.conversation_id))
    tab.page.reload()
    short.click()
    expect(tab.messages).to_have_text(["A short one"])
    long.click()
    expect(tab.page.get_by_text("Entry 20000.")).to_be_attached()

    assert tab.scroller.evaluate(SCROLL_TO, [20_000 - FAR_BACK, -1500]) <= 1
    settle(tab)
    assert tab.page.locator(".entry").count() <= 200
    place = tab.scroller.evaluate(ON_SCREEN)

    times = []
    for _ in range(7 if timed else 2):
        short.evaluate(SWITCH)
        switch = long.evaluate(SWITCH)
        times.append(switch["ms"])
        assert len(place) <= switch["drawn"] < 20
        settle(tab)
        assert tab.scroller.evaluate(ON_SCREEN) == place
    print(f"Switch: median {median(times):.0f} ms, from {min(times):.0f} to {max(times):.0f}")
    if timed:
        assert median(times) < 50

    assert tab.scroller.evaluate(SCROLL_TO, [20_250 - FAR_BACK, 1500]) <= 1
    tab.button("Jump to latest").click()
    expect(tab.footers.last).to_be_in_viewport()
    expect(tab.page.get_by_text("Entry 20000.")).to_be_attached()


def test_an_address_jumps_ten_thousand_entries_back_and_reading_goes_on_both_ways(tab, site):
    tab.ask("Hello")
    conversation = tab.conversation_id
    site.manage("shell", "-c", ADD_HISTORY.format(id=conversation))
    tab.open(f"/c/{conversation}?entry=10001&find=Entry+10001")
    expect(tab.page.get_by_text("Entry 10001.")).to_be_in_viewport()
    assert tab.page.evaluate("String([...CSS.highlights.get('found')])") == "Entry 10001"

    assert tab.scroller.evaluate(SCROLL_TO, [10_090, 700]) <= 1
    assert tab.scroller.evaluate(SCROLL_TO, [9_940, -700]) <= 1
    numbers = tab.page.locator(".entry").evaluate_all("all => all.map(e => +e.dataset.number)")
    assert numbers == list(range(numbers[0], numbers[-1] + 1))

    tab.button("Jump to latest").click()
    expect(tab.page.get_by_text("Entry 20000.")).to_be_in_viewport()
