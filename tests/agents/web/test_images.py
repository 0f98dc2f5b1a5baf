"""Generating images."""

import pytest

from agents.web.image_tool import file_name
from providers.models import Usage
from tests.agents.test_approvals import told
from tests.agents.web.outside import KEY
from tests.agents.web.test_searching import reading, searching
from tests.scripted import call, script
from tests.services import wait_until


def drawing(prompt, **arguments):
    return {"calls": [call("generate_image", title="The harbour", prompt=prompt, **arguments)]}


@pytest.mark.usefixtures("worker")
def test_an_image_becomes_an_artifact_and_is_paid_for(
    admin, person, outside, scripted, monkeypatch
):
    monkeypatch.setattr("agents.web.image_tool.MOST_IN_A_RUN", 3)
    admin.post("site/private-hosts/", host=outside.host)
    admin.do("PUT", "site/services/images/", {"base_url": f"{outside.url}/v1", "api_key": KEY})
    chat = person.start()
    steps = [drawing("At dawn"), drawing("At midnight", shape="landscape"), drawing("forbidden")]
    assert person.talk(chat, script(*steps, drawing("More"), "Done."))["status"] == "completed"
    assert "safety system" in told(scripted)[-2]
    assert "can generate 3 images" in told(scripted)[-1]
    (row,) = person.get(f"artifacts/?conversation={chat}")["results"]
    assert (row["kind"], row["path"], row["version"]) == ("image", "the-harbour.png", 2)
    paid = Usage.objects.filter(purpose="image", person_id=person.user.pk)
    assert [(each.model, each.output, each.cost) for each in paid] == 2 * [
        ("gpt-image-2.5-flare", 1000, pytest.approx(0.0301))
    ]
    assert person.state(chat)["usage"]["cost"] >= 0.06

    run = person.talk(chat, script(drawing("At noon", path="site/hero.png"), "Saved."))
    assert (run["cards"][0]["target"], len(outside.requests)) == ("site/hero.png", 3)
    person.answer(run["cards"][0])
    person.wait(run["id"])
    assert person.entries(chat, "outcome")[-1]["changes"]["paths"] == ["site/hero.png"]


@pytest.mark.usefixtures("worker", "searxng")
def test_a_subagents_image_cost_and_sources_reach_the_main_conversation(admin, person, outside):
    admin.do("PUT", "site/services/images/", {"base_url": f"{outside.url}/v1", "api_key": KEY})
    built = outside.page("built")
    job = script(searching("tides"), drawing("At dawn"), reading(built), "Found.")
    steps = [{"calls": [call("delegate", name="Scout", prompt=job)]}, outside.page("sun")]
    chat = person.start()
    # Only the subagent's message holds the address, and the agent wrote that.
    escaped = script(*steps).replace("/", "\\/").replace('"SCRIPT', '"\\u0053CRIPT')
    person.send(chat, escaped)
    (card,) = wait_until(lambda: person.state(chat)["run"]["cards"])
    assert card["target"] == built
    person.answer(card, "deny")
    person.wait_idle(chat)
    cited = [
        source["title"] for reply in person.entries(chat, "reply") for source in reply["sources"]
    ]
    assert cited == ["The Sun"]
    assert person.get(f"artifacts/?conversation={chat}")["results"][0]["title"] == "The harbour"
    assert person.state(chat)["usage"]["cost"] >= 0.03


def test_images_with_different_titles_are_different_artifacts():
    titles = ["🐱", "🐶", *(f"{'A harbour at dawn, ' * 4}take {n}" for n in (1, 2))]
    assert len(set(map(file_name, titles))) == len(titles)
