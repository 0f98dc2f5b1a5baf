"""The sidebar's menus, marks and search box."""

import re

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible


def item(tab, name):
    return tab.page.get_by_role("menuitem", name=name, exact=True)


def test_marks_are_set_by_pointer_and_keyboard_and_reach_another_tab(tab, new_tab, scripted):
    other, keys = new_tab().open(), tab.page.keyboard
    tab.start_turn()
    link = f'.row[href="/c/{tab.conversation_id}"]'
    row, theirs = tab.sidebar.locator(link), other.sidebar.locator(link)
    tab.new_chat()
    scripted.open_gate("half")
    expect(theirs.get_by_label("Unread")).to_be_visible()
    row.click()
    expect(theirs.get_by_label("Unread")).to_be_hidden()
    with tab.page.expect_response("**/unread/"):  # A turn that ends in view is read at once.
        tab.ask("Again")

    row.click(button="right")
    item(tab, "Mark unread").click()
    expect(theirs.get_by_label("Unread")).to_be_visible()
    row.focus()
    for name, presses in {"Rename": ["Tab", "Enter"], "Pin": ["ArrowDown"]}.items():
        for key in presses:
            keys.press(key)
        expect(item(tab, name)).to_be_focused()
    keys.press("Enter")
    expect(other.sidebar.get_by_role("region", name="Pinned").locator(link)).to_be_visible()
    expect(row).to_be_focused()
    row.click(button="right")
    item(tab, "Rename").click()
    keys.type("Kept close\n")
    expect(theirs).to_have_text("Kept close")
    expect(row.get_by_label("Unread")).to_be_visible()

    other.sidebar.get_by_role("link", name="Bookmarks").click()
    tab.button("Bookmark").first.click()
    other.page.get_by_role("main").get_by_role("link", name=re.compile("Kept close.*w0")).click()
    expect(other.page).to_have_url(re.compile(r"\?entry=2$"))
    expect(other.button("Bookmark").first).to_have_attribute("aria-pressed", "true")

    tab.page.route("**/pin/", lambda route: route.abort(), times=1)
    tab.pick("Conversation menu", "Unpin")
    expect(tab.page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(tab.sidebar.get_by_role("region", name="Pinned").locator(link)).to_be_visible()
    tab.pick("Conversation menu", "Unpin")
    expect(other.sidebar.get_by_role("region", name="Today").locator(link)).to_be_visible()


def test_search_shows_titles_at_once_then_snippets_and_ignores_a_late_answer(tab, scripted):
    folded = "A line of a long paste.\n" * 40 + "Ask the quokka keeper"
    for title, text in {"Ferry times": folded, "Quökka census": "Hello"}.items():
        scripted.side_text = title
        tab.new_chat()
        tab.ask(text)
        expect(tab.sidebar.locator("[aria-current]")).to_have_text(title)
    box, results = tab.sidebar.get_by_role("combobox"), tab.sidebar.get_by_role("option")
    held = []
    tab.page.route(re.compile("q=CENSUS"), lambda route: held.append(route))

    tab.page.keyboard.press("Control+k")
    expect(box).to_be_focused()
    with tab.page.expect_request(re.compile("q=CENSUS")):
        box.fill("CENSUS")
    expect(results).to_have_text(["Quökka census"])
    box.fill("quokka")
    expect(results.locator("mark")).to_have_text("quokka")
    with tab.page.expect_request_finished(lambda request: "q=CENSUS" in request.url):
        held[0].continue_()
    expect_accessible(tab.page)
    expect(results).to_contain_text(["Quökka census", "the quokka keeper"])

    box.press("ArrowDown")
    box.press("Enter")
    expect(tab.page).to_have_url(re.compile(r"\?entry=1&find=quokka$"))
    expect(tab.messages).to_contain_text("Ask the quokka keeper")
    tab.api("POST", f"conversations/{tab.conversation_id.partition('?')[0]}/archive/")
    box.fill("keeper")
    expect(tab.sidebar).to_contain_text("Nothing matches")
    tab.button("Search the archive").click()
    expect(results).to_contain_text(["Ferry times"])
    box.press("Escape")
    expect(tab.sidebar.get_by_role("region", name="Today")).to_be_visible()
