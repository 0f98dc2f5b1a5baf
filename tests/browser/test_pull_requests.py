"""Connecting a project to GitHub, and the banner of a task's pull request."""

from playwright.sync_api import expect

from tests.browser.test_accessibility import expect_accessible
from tests.github.stand_in import TOKEN
from tests.scripted import call, script


def test_a_project_is_connected_and_its_pull_request_is_reviewed_and_resumed(tab, github, request):
    page = tab.page
    host = tab.api("POST", "site/private-hosts/", host=github.host)["id"]
    request.addfinalizer(lambda: tab.api("DELETE", f"site/private-hosts/{host}/"))
    tab.button("New project").click()
    page.get_by_label("Name", exact=True).fill("Shop")
    page.get_by_label("Start from").select_option("github")
    page.get_by_label("Repository", exact=True).fill(github.address)
    page.get_by_label("GitHub token").fill("expired")
    tab.button("Create project").click()
    expect(page.get_by_role("alert")).to_contain_text("Bad credentials")
    expect_accessible(page)
    page.get_by_label("GitHub token").fill(TOKEN)
    tab.button("Create project").click()
    page.wait_for_url("**/p/*")
    project = page.url.rpartition("/")[2]
    request.addfinalizer(lambda: tab.api("DELETE", f"projects/{project}/"))

    commit = call("bash", command="git commit --allow-empty -m Work")
    tab.send(script({"calls": [commit]}, {"calls": [call("pull_request", title="A cart")]}, "Done"))
    tab.button("Approve").click()
    expect(page.get_by_text("Everyone who can read the repository")).to_be_visible()
    tab.button("Approve").click()
    link = page.get_by_role("link", name="Pull request #1")
    expect(link).to_have_attribute("href", f"{github.address}/pull/1")
    tab.button("Mark ready").press("Enter")
    expect(page.get_by_role("status").filter(has=link)).to_contain_text("is under review")
    expect(tab.composer).to_be_focused()
    expect_accessible(page)
    assert not github.pulls[0]["draft"]
    tab.button("Resume").click()
    expect(tab.button("Mark ready")).to_be_visible()
    assert github.pulls[0]["draft"]
    tab.pick("Conversation menu", "Sync")
    expect(tab.footers).to_have_count(2)
