"""Artifacts, the library, and a turn's diff with Undo."""

from datetime import date

import openpyxl
from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.scripted import call, script

ANALYSIS = """python - <<'END'
import glob, pandas, matplotlib.pyplot as plot
(book,) = glob.glob("**/sales.xlsx", recursive=True)
sheets = pandas.read_excel(book, sheet_name=None, header=1)
totals = pandas.Series({name: sheet.Amount.sum() * FACTOR for name, sheet in sheets.items()})
totals.plot.bar()
plot.savefig("chart.png")
with pandas.ExcelWriter("totals.xlsx") as out:
    totals.rename_axis("Region").rename("Total").to_excel(out, sheet_name="Totals")
    sheets["North"].to_excel(out, sheet_name="North", index=False)
END"""
PROBE = """let cookies = "none";
try { cookies = document.cookie } catch {}
document.getElementById("found").textContent = `origin ${self.origin}, cookies ${cookies}`;"""
DRAWING = f"""<svg xmlns="http://www.w3.org/2000/svg" width="400" height="40">
<text id="found" y="20">not run</text><script>{PROBE}</script></svg>"""


def automatic(new_tab):
    tab = new_tab().open()
    tab.pick("Permissions:", "Auto")
    return tab, tab.page, tab.page.get_by_role("complementary", name="Side panel")


def analysis(factor):
    calls = [
        call("bash", command=ANALYSIS.replace("FACTOR", str(factor))),
        call("present", path="chart.png", title="Chart"),
        call("present", path="totals.xlsx", title="Totals"),
    ]
    return script({"calls": calls}, "Done.")


def test_a_workbook_becomes_a_chart_and_a_workbook_with_versions(new_tab, tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "North"
    for sheet, amount in ((book.active, 10), (book.create_sheet("South"), 30)):
        for row in (["Sales"], ["Day", "Amount"], *([date(2024, 3, n), amount] for n in (1, 2))):
            sheet.append(row)
    book.save(tmp_path / "sales.xlsx")
    tab, page, panel = automatic(new_tab)
    with page.expect_response("**/api/v1/files/"):
        page.locator("#composer-files").set_input_files(tmp_path / "sales.xlsx")
    expect(tab.button("Send")).to_be_enabled()
    tab.ask(analysis(1))

    tab.button("Chart Image · Version 1").click()
    expect(panel.get_by_role("img", name="chart.png")).to_have_js_property("naturalWidth", 640)
    tab.ask(analysis(2))
    tab.button("Totals Data · Version 2").click()
    expect(panel.get_by_role("row", name="South 120")).to_be_visible()
    expect_accessible(page)
    panel.get_by_role("button", name="Version 2").click()
    page.get_by_role("menuitemradio", name="Version 1").click()
    expect(panel.get_by_role("row", name="South 60")).to_be_visible()
    tab.button("North").click()
    expect(panel.get_by_role("row", name="2024-03-02")).to_be_visible()
    with page.expect_download() as download:
        panel.get_by_role("link", name="Download Totals").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert openpyxl.load_workbook(saved)["Totals"]["B3"].value == 60

    tab.button("Back").click()
    expect(panel.get_by_role("region", name="Artifacts").get_by_role("button")).to_have_count(2)
    tab.sidebar.get_by_role("link", name="Library").click()
    expect(page.get_by_role("button", name="Totals Data · Version 2")).to_be_visible()
    expect_accessible(page)
    tab.button("Images").click()
    expect(page.get_by_role("button", name="Totals Data")).to_have_count(0)
    page.get_by_role("button", name="Chart Image · Version 2").click()
    expect(panel.get_by_role("img", name="chart.png")).to_be_visible()


def test_script_in_an_artifact_has_no_origin_and_loads_only_its_own_files(new_tab, site):
    page_source = f"""<link rel="stylesheet" href="css/a.css"><p id="found"></p>
    <script type="module" src="a.js"></script><p id="outside"></p><script>
    onsecuritypolicyviolation = () => outside.textContent = "blocked";
    fetch("{site.url}/healthz").catch(() => 0)</script>"""
    files = {"index.html": page_source, "a.js": PROBE, "css/a.css": "p { width: 333px }"}
    calls = [call("write", path=f"site/{name}", content=text) for name, text in files.items()]
    calls += [call("write", path="a.svg", content=DRAWING)]
    calls += [call("present", path="site"), call("present", path="a.svg")]
    tab, page, panel = automatic(new_tab)
    tab.ask(script({"calls": calls}, "Done."))

    tab.button("site Site · Version 1").click()
    frame = panel.frame_locator("iframe")
    expect(frame.locator("#found")).to_have_text("origin null, cookies none")
    expect(frame.locator("#found")).to_have_css("width", "333px")
    expect(frame.locator("#outside")).to_have_text("blocked")
    addresses = [panel.locator("iframe").get_attribute("src")]
    tab.button("a.svg Image · Version 1").click()
    addresses.append(panel.get_by_role("img", name="a.svg").get_attribute("src"))
    for address in addresses:
        page.goto(address)
        expect(page.locator("#found")).to_have_text("origin null, cookies none")


def test_a_turn_opens_to_its_diff_and_is_undone(new_tab):
    tab, page, _ = automatic(new_tab)
    report = (
        "python -c \"import docx; d = docx.Document(); d.add_heading('Plan'); d.save('r.docx')\""
    )
    tab.ask(script({"calls": [call("bash", command="seq 3 | tee a.py b.py c.py")]}, "Made."))
    edits = [call("edit", path=f"{name}.py", old="2", new=f"{name}_two") for name in "abc"]
    edits += [call("bash", command=report), call("present", path="r.docx")]
    tab.ask(script({"calls": edits}, "Edited."))

    tab.button("r.docx Document · Version 1").click()
    expect(page.get_by_role("heading", name="Plan")).to_be_visible()
    tab.button("Close panel").click()
    page.get_by_role("button", name="4 files changed").click()
    expect(page.locator(".changes .added")).to_have_text(["+a_two", "+b_two", "+c_two"])
    tab.button("Undo").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Changed since that turn: a.py, b.py, c.py")
    expect_accessible(page)
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")
    tab.button("Undo").last.click()
    expect(page.get_by_text("undid a turn's changes to 4 files")).to_be_visible()
    expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="4 files changed")).to_be_focused()
    expect_accessible(page)
