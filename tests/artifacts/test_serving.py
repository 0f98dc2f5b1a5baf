"""Bytes from Django's storage leave the server in the same way as a sandbox's."""

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import Http404

from artifacts.serving import CHUNK_BYTES, serve_stored


def test_a_stored_file_is_served_whole_or_in_part_until_it_is_gone(rf):
    data = bytes(range(251)) * (CHUNK_BYTES // 100)
    key = default_storage.save("served", ContentFile(data))
    whole = serve_stored(rf.get("/"), key, name="../a\n.svg")
    assert whole.content == data
    assert whole["Content-Disposition"].startswith('attachment; filename=".._a_.svg"')
    assert whole["Content-Security-Policy"].startswith("sandbox allow-scripts;")
    part = serve_stored(rf.get("/", headers={"Range": "bytes=7-"}), key, name="a")
    assert (part.status_code, part.content) == (206, data[7:])

    default_storage.delete(key)
    with pytest.raises(Http404):
        serve_stored(rf.get("/"), key, name="a")
