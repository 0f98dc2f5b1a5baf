"""Pictures and PDFs make a valid request for every provider, whatever the model can read."""

import json

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from providers import wire
from providers.exchange import Enclosure, Replied, Said
from providers.media import fitted, media_in
from tests.artifacts import samples
from tests.providers.wire.asking import ask, endpoint, every_protocol, every_provider, request
from tests.scripted.files import files_in

ABLE = {"reads_images": True, "reads_pdfs": True}
REPLY = Replied([{"type": "text", "text": "Seen."}], signer="them")


def stored(data, media_type, text="", **facts):
    key = default_storage.save("attachments/test", ContentFile(data))
    media = {"name": "x", "media_type": media_type, "key": key, "size": len(data), "pages": 0}
    return Enclosure("Attached: x", text, media | {"tokens": 300} | facts)


@pytest.fixture
def both():
    pdf = stored(samples.pdf("Its words"), "application/pdf", "Extracted words", pages=1)
    return Said("What are these?", [stored(samples.picture(), "image/png"), pdf])


@every_provider
async def test_each_provider_gets_a_pdf_or_else_its_text(scripted, both, provider):
    able = ABLE | {"reads_images": provider != "deepseek"}
    await ask(endpoint(scripted, provider, **able), request(Said("Look."), both))
    body = scripted.requests[-1].body
    kinds = [kind for kind, _ in files_in(body)]
    assert ("image/png" in kinds) == able["reads_images"]
    assert ("application/pdf" in kinds) != ("Extracted words" in json.dumps(body))


async def test_a_text_model_gets_one_string_with_a_note(scripted, both):
    await ask(endpoint(scripted, "deepseek"), request(both))
    content = scripted.requests[-1].body["messages"][-1]["content"]
    assert isinstance(content, str) and "you cannot read its kind" in content


@every_protocol
async def test_a_trace_leaves_the_bytes_out(scripted, both, provider):
    shown = json.dumps(await wire.render(endpoint(scripted, provider, **ABLE), request(both)))
    assert shown.count("(bytes left out of the trace)") == 2


async def test_a_file_lost_from_storage_does_not_fail_the_turn(scripted, both):
    default_storage.delete(both.files[0].media["key"])
    await ask(endpoint(scripted, "sonnet", **ABLE), request(both))
    assert "no longer stored" in json.dumps(scripted.requests[-1].body)


@pytest.mark.parametrize("facts", [{}, {"size": 210_000}, {"pages": 1}])
def test_earlier_files_go_all_at_once_so_the_beginning_seldom_changes(facts):
    message = Said("", [stored(samples.picture(), "image/png", **facts)] * 20)
    full, over, later = (fitted([message, REPLY] * n, images=True, pdfs=True) for n in (5, 6, 7))
    assert [sum(len(media_in(turn)) for turn in each) for each in (full, over)] == [100, 20]
    assert later[: len(over)] == over
    assert [turn.signer for turn in over[1::2]] == [""] * 5 + ["them"]
