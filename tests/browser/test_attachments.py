"""Files get into the draft, stay there, and show on the message."""

from playwright.sync_api import expect

from tests.artifacts import samples

BRING = """([kind, name]) => {
    const data = new DataTransfer();
    data.items.add(new File(["a,b\\n1,2"], name));
    const options = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
    const Event = kind === "drop" ? DragEvent : ClipboardEvent;
    document.getElementById("composer").dispatchEvent(new Event(kind, options));
}"""


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_files_survive_a_refusal_and_a_reload_and_are_sent_alone(tab):
    page = tab.page
    with page.expect_file_chooser() as chooser:
        tab.send("/attach")
    chooser.value.set_files(
        [file("sales.xlsx", samples.workbook()), file("locked.pdf", samples.locked_pdf())]
    )
    page.evaluate(BRING, ["drop", "dropped.csv"])
    page.evaluate(BRING, ["paste", "pasted.csv"])
    expect(page.get_by_role("alert")).to_contain_text("“locked.pdf” has a password")
    expect(tab.button("Remove pasted.csv")).to_be_visible()
    page.reload()
    tab.button("Remove dropped.csv").click()
    tab.button("Send").click()
    page.wait_for_url("**/c/**")
    sent = page.get_by_role("list", name="Attached files").get_by_role("link")
    expect(sent).to_contain_text(["sales.xlsx", "pasted.csv"])
    expect(page.get_by_role("list", name="Files to send")).to_have_count(0)
    with page.expect_download() as download:
        sent.last.click()
    assert download.value.path().read_text() == "a,b\n1,2"


def test_an_image_holds_the_send_until_the_model_reads_images(new_tab, site):
    seeing = "Model.objects.filter(name='scripted-too').update(reads_images=True)"
    site.manage("shell", "-c", f"from providers.models import Model; {seeing}")
    tab = new_tab().open()
    page = tab.page
    page.locator("#composer-files").set_input_files(file("chart.png", samples.picture((600, 400))))
    expect(page.get_by_text("scripted cannot read “chart.png”")).to_be_visible()
    tab.send("What is this?")
    expect(tab.button("Send")).to_be_disabled()
    tab.pick("Model", "scripted-too")
    tab.button("Send").click()
    page.wait_for_url("**/c/**")
    page.get_by_role("list", name="Attached files").get_by_role("button").click()
    expect(page.get_by_role("img", name="chart.png")).to_have_js_property("naturalWidth", 600)
