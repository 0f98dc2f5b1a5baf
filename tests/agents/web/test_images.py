"""Generating images."""

import pytest
from asgiref.sync import async_to_sync

from artifacts.versions import present_bytes
from conversations.models import Conversation
from providers.models import Usage
from tests.agents.test_approvals import told
from tests.agents.web.outside import KEY
from tests.scripted import call, script


def drawing(prompt, **arguments):
    return {"calls": [call("generate_image", title="The harbour", prompt=prompt, **arguments)]}


@pytest.mark.usefixtures("worker")
def test_an_image_becomes_an_artifact_and_is_paid_for(admin, person, outside, scripted):
    admin.post("site/private-hosts/", host=outside.host)
    admin.do("PUT", "site/services/images/", {"base_url": f"{outside.url}/v1", "api_key": KEY})
    chat = person.start()
    steps = [drawing("At dawn"), drawing("At midnight", shape="landscape"), drawing("forbidden")]
    assert person.talk(chat, script(*steps, "Done."))["status"] == "completed"
    assert "safety system" in told(scripted)[-1]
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


def test_what_a_subagent_presents_belongs_to_the_main_conversation(person):
    main = Conversation.objects.get(pk=person.start())
    child = Conversation.objects.create(parent=main, workspace=main.workspace, creator=main.creator)
    for number, name in enumerate(["a.png", "b.png"], 1):
        entry = child.entries.create(number=number, seq=1, kind="tool")
        async_to_sync(present_bytes)(call=entry, content=b"png", path=name, title="")
        assert child.entries.get(number=number).details["artifact"]["number"] == number
    listed = person.get(f"artifacts/?conversation={main.pk}")["results"]
    assert [row["title"] for row in listed] == ["b.png", "a.png"]
