"""Admins write, upload, edit, switch and delete skills."""

import io
import zipfile

from agents.skills.bundles import packed
from tests.skills.samples import address, skill_md, upload, zipped
from workspaces.models import AuditRecord
from workspaces.skills.models import Skill


def listed(person):
    return {each["name"]: each for each in person.get(address(person))["results"]}


def test_an_upload_is_all_or_nothing_and_an_edit_keeps_the_rest(person, outsider):
    person.post(address(person), name="Taken", description="Mine: yes", instructions="Do it.")
    text = skill_md(more="license: MIT # Kept.\n")
    archive = zipped({"a/SKILL.md": text, "a/notes.md": "Hi", "b/SKILL.md": skill_md("taken")})
    status, refusal = upload(person, archive)
    assert (status, refusal["code"], "greet" in listed(person)) == (409, "skill_exists", False)
    assert upload(person, archive, replace=True)[0] == 201
    assert listed(person)["taken"]["description"] == "Greets people."
    assert "greet" not in listed(outsider)

    greet = address(person, "greet/")
    person.do("PATCH", greet, {"instructions": "Wave."})
    assert Skill.objects.get(name="greet").text == text.replace("Say hello twice.", "Wave.")
    assert person.ask("PATCH", greet, {"name": "taken"})[0] == 409
    assert person.ask("PATCH", greet, {"name": "help"})[1]["code"] == "reserved_name"
    renamed = person.do("PATCH", greet, {"name": "wave"})
    assert (renamed["instructions"], renamed["files"]) == (
        "Wave.",
        [{"path": "notes.md", "size": 2}],
    )
    download = zipfile.ZipFile(io.BytesIO(packed(Skill.objects.get(name="wave"), folder="wave")))
    assert b"name: wave\ndescription: Greets people.\nlicense: MIT" in download.read(
        "wave/SKILL.md"
    )

    person.do("DELETE", address(person, "wave/"))
    changes = [each.details["change"] for each in AuditRecord.objects.order_by("created_at")]
    assert changes == ["added", "added", "changed", "changed", "changed", "removed"]


def test_a_built_in_skill_is_switched_off_or_replaced_but_not_changed(person, outsider):
    name, path = "data-analysis", address(person, "data-analysis/")
    assert person.ask("PATCH", path, {"instructions": "No."})[1]["code"] == "built_in"
    assert person.ask("DELETE", path)[1]["code"] == "built_in"
    person.do("PATCH", path, {"enabled": False})
    assert (listed(person)[name]["enabled"], listed(outsider)[name]["enabled"]) == (False, True)

    upload(person, skill_md(name).encode(), "SKILL.md")
    assert person.get(path)["instructions"] == "Say hello twice."
    person.do("DELETE", path)
    assert (listed(person)[name]["built_in"], listed(person)[name]["enabled"]) == (True, False)
