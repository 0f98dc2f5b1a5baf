"""The private PostgreSQL and Valkey servers, as the tests themselves use them."""

import psutil
import redis
from django.db import connection

from core import home
from cubeplex.launcher import postgres


def test_postgres_knows_the_cases_of_all_unicode(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower('ÉЖ'), current_setting('server_encoding')")
        assert cursor.fetchone() == ("éж", "UTF8")


def test_postgres_is_never_root_and_has_no_tcp_port(services):
    postmaster = psutil.Process(int(postgres.PID_FILE.read_text().split()[0]))
    assert 0 not in postmaster.uids()
    assert postmaster.net_connections("tcp") == []


def test_valkey_saves_nothing(services):
    with redis.Redis.from_url(home.REDIS_URL, decode_responses=True) as client:
        assert client.config_get("save", "appendonly") == {"save": "", "appendonly": "no"}
