"""Input that is well formed but odd gets an answer, never a fault of ours."""

from base64 import b64encode

import pytest


@pytest.fixture
def client(client, person):
    client.force_login(person.user)
    return client


def test_a_cursor_that_points_nowhere_is_not_found(client):
    cursor = b64encode(b"p=yesterday").decode()
    assert client.get("/api/v1/conversations/", {"cursor": cursor}).status_code == 404


def test_any_json_can_be_repeated_with_its_fields_in_any_order(client, person):
    fields = [("workspace", str(person.workspace_id)), ("unused", 2**70)]
    first, second = (
        client.post(
            "/api/v1/conversations/", body, "application/json", headers={"Idempotency-Key": "k"}
        )
        for body in (dict(fields), dict(reversed(fields)))
    )
    assert (first.status_code, second.json()) == (201, first.json())
