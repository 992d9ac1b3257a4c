"""What hosted services put in the way: a pooler, and URLs with more parameters."""

from contextlib import closing

import pytest

from trinity.bus.address import parse
from trinity.bus.connection import Connection
from trinity.errors import TrinityError

from server import Pooler


def ask(url, sql):
    with closing(Connection(parse(url))) as connection:
        return connection.script(sql).rows[0][0]


def test_work_is_shared_through_pgbouncer(laptop, builder, server, database):
    with closing(Pooler(server, "session")) as pooler:
        laptop.env["TRINITY_DB"] = builder.env["TRINITY_DB"] = url = pooler.url(database)
        assert ask(url, "SHOW lock_timeout") == "15s"
        worker = builder.serve("mock", *builder.maps(laptop))
        assert laptop.wait(laptop.json("dispatch", "mock", "x"), code=0)["status"] == "completed"
        assert laptop.finish("mock", "x")["status"] == "completed"
        laptop.run("doctor")
        worker.terminate()
        assert worker.wait(60) == 0


def test_the_last_connection_of_a_pool_can_be_used(user, server, database):
    with closing(Pooler(server, "session", size=1)) as pooler:
        assert ask(pooler.url(database), "SHOW search_path") == "trinity"


def test_a_pooler_that_shares_sessions_is_refused(user, server, database):
    with closing(Pooler(server, "transaction")) as pooler, pytest.raises(TrinityError, match="session mode"):
        ask(pooler.url(database), "SELECT 1")


@pytest.mark.parametrize(
    ("query", "setting", "value"),
    [
        ("sslmode=require&channel_binding=require", "application_name", "trinity"),
        ("application_name=our%20team&target_session_attrs=read-write", "application_name", "our team"),
        ("target_session_attrs=primary&channel_binding=disable&gssencmode=disable", "search_path", "trinity"),
        ("options=-c%20work_mem%3D7MB%20-c%20search_path%3Dpublic", "work_mem", "7MB"),
        ("options=-c%20search_path%3Dpublic", "search_path", "trinity"),
        ("ssl=true&supa=base-pooler.x&pgbouncer=true&schema=public&keepalives=1", "search_path", "trinity"),
    ],
)
def test_the_urls_that_services_print(user, server, query, setting, value):
    url = f"{server.url('postgres')}?{query}"
    assert ask(url, f"SHOW {setting}") == ask(parse(url).url, f"SHOW {setting}") == value


@pytest.mark.parametrize(
    ("role", "query", "said"),
    [
        ("team", "channel_binding=require&sslmode=disable", "channel binding"),
        ("plain_only", "channel_binding=require", "channel binding"),
        ("trusted", "channel_binding=require", "channel binding"),
        ("plain_only", "ssl=true", "pg_hba"),
        ("team", "channel_binding=yes", "must be one of"),
        ("team", "gssencmode=require", "must be one of"),
        ("team", "target_session_attrs=standby", "must be one of"),
        ("team", "target_session_attrs=read-write&options=-c%20default_transaction_read_only%3Don", "takes no writes"),
    ],
)
def test_what_a_url_requires_is_never_dropped(user, server, role, query, said):
    with pytest.raises(TrinityError, match=said):
        ask(parse(f"{server.url('postgres', role)}?{query}").url, "SELECT 1")
