"""The side panel: the sandbox's files, their previews, and writes as they stream."""

import re

import pytest
from playwright.sync_api import expect

from tests.artifacts import samples
from tests.browser.conftest import MEMBER
from tests.browser.test_accessibility import expect_accessible
from tests.people import RemotePerson
from tests.scripted import call, script, words

PHONE = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}
SCRIPT = "<script>document.getElementById('at').textContent = 'In ' + window.origin</script>"


@pytest.fixture
def panel(tab):
    return tab.page.get_by_role("complementary", name="Side panel")


def with_files(tab, files):
    tab.pick("Permissions:", "Auto")
    tab.ask("Hello")
    tab.button("Side panel").click()
    expect(tab.page.get_by_text("No files here yet")).to_be_visible()
    upload(tab, files)
    expect(tab.page.locator(".file-row")).to_have_count(len(files))


def upload(tab, files):
    picked = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    tab.page.locator(".folder input[type=file]").set_input_files(picked)


def open_file(tab, name):
    if tab.button("Back").is_visible():
        tab.button("Back").click()
    tab.page.locator(".file-row > button", has_text=name).click()


def test_files_preview_download_and_never_run_as_the_app(tab, panel):
    table = '名单\r\n\r\n姓名;备注\r\n王小明;"一;""二"""\r\n'.encode("gbk")
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text id="at" y="20"/>{SCRIPT}</svg>'
    pages = {"a.html": f"<p id=at></p>{SCRIPT}".encode(), "a.svg": svg.encode()}
    others = {"a.md": b"# Plan", "a.bin": b"\0\1", "a.xlsx": samples.workbook()}
    with_files(tab, {"报告 (1).CSV": table, **others, **pages})
    expect_accessible(tab.page)

    open_file(tab, "报告")
    expect(panel.get_by_role("cell")).to_have_text(["王小明", '一;"二"'])
    expect_accessible(tab.page)
    with tab.page.expect_download() as download:
        panel.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "报告 (1).CSV"
    assert download.value.path().read_bytes() == table

    open_file(tab, "a.xlsx")
    tab.button("地区").click()
    expect(panel.get_by_text("Zürich")).to_be_visible()
    expect(panel.get_by_role("button", name="Edit")).to_have_count(0)
    tab.button("Back").press("Enter")
    expect(tab.page.locator(".file-row > button", has_text="a.xlsx")).to_be_focused()
    open_file(tab, "a.md")
    expect(panel.get_by_role("heading", name="Plan")).to_be_visible()
    open_file(tab, "a.bin")
    expect(panel.get_by_text("No preview")).to_be_visible()
    open_file(tab, "a.html")
    expect(panel.frame_locator("iframe").locator("#at")).to_have_text("In null")

    content = f"/api/v1/conversations/{tab.conversation_id}/files/content/"
    for name in pages:
        tab.page.goto(f"{content}?inline=true&path={name}")
        expect(tab.page.locator("#at")).to_have_text("In null")


def test_an_edit_outlives_a_switch_and_a_change_by_the_agent(tab, panel):
    with_files(tab, {"a.txt": b"one\r\n"})
    tab.ask(script({"calls": [call("bash", command="touch b.txt")]}, "Made."))
    expect(panel.get_by_text("b.txt")).to_be_visible()
    tab.button("Ran touch b.txt").click()
    tab.button("Open in side panel").click()
    expect(panel.get_by_role("definition").first).to_have_text("touch b.txt")
    open_file(tab, "a.txt")
    panel.get_by_role("button", name="Edit").click()
    panel.get_by_role("textbox").fill("mine\n")

    tab.new_chat()
    expect(panel).to_be_hidden()
    tab.page.go_back()
    tab.ask(script({"calls": [call("write", path="a.txt", content="theirs\n")]}, "Changed."))
    tab.button("Save").click()
    expect(panel.get_by_role("alert")).to_contain_text("has changed since it was opened")
    expect(panel.get_by_role("textbox")).to_have_value("mine\n")
    tab.button("Overwrite").click()
    expect(panel.locator("code")).to_have_text("mine")

    width = panel.bounding_box()["width"]
    panel.get_by_role("separator").press("ArrowLeft")
    expect(panel).to_have_css("width", f"{width + 32:.0f}px")
    tab.page.keyboard.press("Escape")
    expect(panel).to_be_hidden()


def test_a_projects_files_open_before_any_conversation(tab, panel, site):
    member = RemotePerson(site, MEMBER)
    workspace = tab.page.url.rpartition("/")[2]
    project = member.post("projects/", workspace=workspace, name="Panel", open=True)["id"]
    tab.open(f"/p/{project}").button("Side panel").click()
    expect(panel.get_by_text("No files here yet")).to_be_visible()
    upload(tab, {"a.txt": b"shared"})
    expect(panel.locator(".file-row")).to_have_count(1)
    assert member.get(f"projects/{project}/files/text/?path=a.txt")["text"] == "shared"


def test_an_upload_goes_on_from_where_it_failed_or_is_cancelled(tab, panel):
    with_files(tab, {"a": b""})
    second_part = re.compile(r"offset=2097152$")
    tab.page.route(second_part, lambda route: route.fulfill(status=500))
    upload(tab, {"kept": b"k" * 3 * 2**20, "dropped": b"d" * 3 * 2**20})
    expect(panel.get_by_role("alert")).to_have_count(2)
    expect(panel.get_by_text("2 MB of 3 MB")).to_have_count(2)

    tab.page.unroute(second_part)
    tab.button("Cancel dropped").click()
    tab.button("Retry").click()
    expect(panel.locator(".file-row")).to_have_text([re.compile("^a0 B"), re.compile("^kept3 MB")])


def test_writes_show_as_they_stream_and_each_keeps_its_own(tab, panel, scripted):
    first = 'say "é"\n\tback\\slash 😀\n'
    calls = [call("write", path="a.txt", content=first)]
    calls.append(call("write", path="b.txt", content=words(200)))
    content, status = panel.get_by_role("region", name="Content"), panel.get_by_role("status")
    tab.send(script({"calls": calls, "gate": "writes"}, "Done."))
    expect(tab.button("Write b.txt")).to_be_visible()
    expect(status).to_have_text("Writing")
    expect(content).to_contain_text("slash 😀")
    assert content.text_content() == first
    expect(tab.composer).to_be_focused()

    tab.button("Write b.txt").click()
    expect(content).to_contain_text("w0 w1")
    expect(content).not_to_contain_text("w199")
    scripted.open_gate("writes")
    expect(content).to_have_text(words(200))
    expect(status).to_have_text("Not written yet")
    for name in ("a.txt", "b.txt"):
        tab.page.locator(".approval", has_text=name).get_by_text("Approve", exact=True).click()
    tab.button("Open file").click()
    expect(panel.locator("pre")).to_have_text(words(200))

    tab.button("Close panel").click()
    tab.send(script({"calls": calls, "gate": "closed"}))
    expect(tab.button("Write b.txt")).to_be_visible()
    tab.frames()
    expect(panel).to_be_hidden()
    tab.button("Stop").click()


def test_on_a_phone_the_panel_waits_to_be_asked_and_then_fills_the_screen(new_tab, scripted):
    tab = new_tab(**PHONE).open()
    panel = tab.page.get_by_role("complementary", name="Side panel")
    tab.send(script({"calls": [call("write", path="a.txt", content=words(50))], "gate": "phone"}))
    expect(tab.button("Write a.txt")).to_be_visible()
    tab.frames()
    expect(panel).to_be_hidden()

    tab.button("Write a.txt").click()
    expect(panel).to_have_css("width", "375px")
    expect_accessible(tab.page)
    tab.page.keyboard.press("Escape")
    expect(tab.button("Write a.txt")).to_be_focused()
    scripted.open_gate("phone")
    tab.button("Approve").click()  # That Esc was not Stop.
    tab.button("Wrote a.txt").click()
    tab.button("Open in side panel").click()
    expect(panel.get_by_role("status")).to_have_text("Written")
