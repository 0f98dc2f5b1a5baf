"""The rate limit, with its clock held at 15 seconds into a minute."""

from types import SimpleNamespace
from uuid import uuid4

import pytest
import redis

from conversations.live.socket import RECONNECT
from core import rates


@pytest.fixture
def clock(monkeypatch, settings):
    settings.RATE_LIMIT = rates.BATCH
    held = SimpleNamespace(now=15, time=lambda: held.now)
    monkeypatch.setattr(rates, "time", held)
    return held


def test_past_the_limit_every_way_in_says_when_to_retry(person, teammate, web, client, clock):
    chat, bearer = person.start(), {"Authorization": f"Bearer {person.token}"}
    answers = [client.get("/api/v1/me/", headers=bearer) for _ in range(rates.BATCH)]
    assert [each.status_code for each in answers] == [200] * (rates.BATCH - 1) + [429]
    assert (answers[-1]["Retry-After"], answers[-1].json()["code"]) == ("45", "throttled")
    for path in (f"conversations/{chat}/events/", f"runs/{uuid4()}/?wait=5"):
        start = web.open("http", path, person).take()
        assert (start["status"], dict(start["headers"])[b"retry-after"]) == (429, b"45")
    assert web.socket(person).event("close")["code"] == RECONNECT
    client.force_login(person.user)
    assert (client.get("/api/v1/me/").status_code, teammate.ask("GET", "me/")[0]) == (200, 200)
    clock.now += 45
    assert person.ask("GET", "me/")[0] == 200


def test_processes_share_the_count_and_need_no_redis(db, clock, monkeypatch, tmp_path):
    def let_through(caller):
        meters = [rates.Meter(), rates.Meter()]
        return sum(not m.count(caller, limit=100) for _ in range(200) for m in meters)

    assert 100 <= let_through(uuid4().hex) <= 100 + rates.BATCH
    nowhere = redis.ConnectionPool.from_url(f"unix://{tmp_path}/none")
    monkeypatch.setattr(rates, "_client", redis.Redis(connection_pool=nowhere))
    assert let_through(uuid4().hex) == 400
