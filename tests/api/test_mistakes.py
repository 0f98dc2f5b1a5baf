"""A first call that goes wrong is told how to go right."""

from uuid import uuid4

from conversations.live.http import event_stream


def test_a_refusal_names_the_cure(person, client):
    bare = client.get("/api/v1/workspaces/", headers={"Authorization": person.token})
    assert (bare.status_code, bare["WWW-Authenticate"]) == (401, "Bearer")
    assert "Bearer TOKEN" in bare.json()["message"]

    bearer = {"Authorization": f"Bearer {person.token}"}
    form = client.post("/api/v1/tokens/", "{}", "application/x-www-form-urlencoded", headers=bearer)
    assert form.status_code == 415
    assert "application/json" in form.json()["message"]

    for base in ("", "/v1", "/api/v1"):
        astray = client.post(f"{base}/chat/completions", headers=bearer)
        assert astray.status_code == 404
        assert "/api/openai/v1" in astray.json()["message"]


def test_a_repeat_says_that_it_is_one(person, client):
    headers = {"Authorization": f"Bearer {person.token}", "Idempotency-Key": "once"}
    call = ("/api/v1/tokens/", {"name": "CI"}, "application/json")
    answers = [client.post(*call, headers=headers) for _ in range(2)]
    assert [each.get("Idempotent-Replayed") for each in answers] == [None, "true"]


def test_a_message_posted_to_the_event_stream_is_refused(loop):
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"method": "POST", "headers": [], "url_route": {"kwargs": {"pk": uuid4()}}}
    loop.run(event_stream(scope, None, send))
    assert sent[0]["status"] == 405
    assert (b"allow", b"GET") in sent[0]["headers"]
