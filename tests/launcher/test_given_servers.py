"""With DATABASE_URL and REDIS_URL, `up` uses those servers and starts none of its own."""

import psycopg

from core import home
from tests.stack import Stack


def test_up_migrates_and_uses_the_servers_it_is_given(services):
    with psycopg.connect(home.DATABASE_URL, autocommit=True) as database:
        database.execute("CREATE DATABASE given")
    url = home.DATABASE_URL.replace("/postgres?", "/given?")

    with Stack(DATABASE_URL=url, REDIS_URL=f"{home.REDIS_URL}?db=1") as stack:
        names = {process.name() for process in stack.descendants()}
        stack.manage("adduser", "ada@example.com")

    assert "daphne" in names
    assert names.isdisjoint({"postgres", "valkey-server"})
    with psycopg.connect(url) as database:
        people = database.execute("SELECT email FROM workspaces_user").fetchall()
    assert people == [("ada@example.com",)]
