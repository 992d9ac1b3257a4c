"""URLs, TLS, refusals, and where the password goes."""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from trinity.bus.address import parse
from trinity.bus.connection import Connection
from trinity.errors import TrinityError
from trinity.runner import processes

from server import Server, free_port
from support import ROOT


def encrypted(url):
    with closing(Connection(parse(url))) as connection:
        return connection.script("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").rows[0][0]


@pytest.mark.parametrize(
    ("role", "host", "query", "outcome"),
    [
        ("team", None, "", True),
        ("team", None, "sslmode=disable", False),
        ("tls_only", None, "sslmode=disable", "pg_hba"),
        ("team", None, "sslmode=allow", False),
        ("tls_only", None, "sslmode=allow", True),
        ("team", None, "sslmode=prefer", True),
        ("plain_only", None, "sslmode=prefer", False),
        ("team", None, "sslmode=prefer&sslrootcert={}/stranger.crt", False),
        ("team", None, "sslmode=require", True),
        ("plain_only", None, "sslmode=require", "pg_hba"),
        ("team", None, "sslmode=require&sslrootcert={}/stranger.crt", "certificate is refused"),
        ("team", None, "sslmode=verify-ca", "root.crt does not exist"),
        ("team", None, "sslmode=verify-ca&sslrootcert={}/ca.crt", True),
        ("team", None, "sslmode=verify-ca&sslrootcert={}/stranger.crt", "certificate is refused"),
        ("team", None, "sslmode=verify-ca&sslrootcert={}/log", "cannot be read"),
        ("team", None, "sslmode=verify-full&sslrootcert={}/ca.crt", "mismatch"),
        ("team", "localhost", "sslmode=verify-full&sslrootcert={}/ca.crt", True),
        ("team", "localhost", "sslrootcert=system", "certificate is refused"),
        ("team", None, "sslmode=require&sslrootcert=system", "Use sslmode=verify-full"),
        ("certified", None, "sslmode=require", "client certificate"),
        ("certified", None, "sslmode=require&sslcert={0}/certified.crt&sslkey={0}/certified.key", True),
        ("team", None, "host={}&sslmode=verify-full", False),
        ("team", None, "sslmode=on", "must be one of"),
    ],
)
def test_sslmode_means_what_it_does_in_libpq(user, server, role, host, query, outcome):
    url = f"{server.url('postgres', role, host=host)}?{query.format(server.folder)}"
    if isinstance(outcome, str):
        with pytest.raises(TrinityError, match=outcome):
            encrypted(url)
    else:
        assert encrypted(url) is encrypted(parse(url).url) is outcome


def test_a_server_without_tls_is_refused_only_where_tls_is_required(user, monkeypatch):
    with closing(Server()) as plain:
        assert encrypted(plain.url("postgres")) is False
        monkeypatch.setenv("PGSSLMODE", "require")
        with pytest.raises(TrinityError, match="does not offer TLS"):
            encrypted(plain.url("postgres"))


def test_each_refusal_is_one_line_without_the_password(laptop, server, database):
    laptop.run("tasks")
    url, word = server.url(database), server.secret[3:]
    provider = "LOCALE_PROVIDER libc" if server.icu else ""
    ascii_only = server.new_database(options=f"ENCODING 'SQL_ASCII' {provider} TEMPLATE template0")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        for wrong, said in (
            (url.replace(f":{server.port}", f":{free_port()}"), "Connection refused"),
            (url.replace(f":{server.port}", f":{mute.getsockname()[1]}") + "?connect_timeout=1", "timed out"),
            (url.replace(word, word + "x"), "password authentication failed"),
            (server.url(database, secret=False), "PGPASSWORD"),
            (server.url(database, "guest"), "permission denied for schema trinity"),
            (server.url(server.new_database(), "guest"), "permission denied for database"),
            (server.url("absent"), "does not exist"),
            (server.url(ascii_only), "UTF8"),
            (url.replace("%2F", "/"), "percent-encoded"),
            (url.replace("postgresql", "mysql"), "either a file or a PostgreSQL"),
            (f"{url}?colour=red", "unknown parameter"),
        ):
            message = laptop.refused("tasks", "--db", wrong)
            assert said in message and word not in message
    for misplaced in (("tasks", url), (f"--db={url}", "tasks"), ("status", url)):
        assert "%40" not in laptop.refused(*misplaced)


def test_the_doctor_names_a_missing_right_and_the_live_workers(laptop, builder, server, database):
    def checks(*options, code):
        return {check["name"]: check for check in laptop.json("doctor", *options, code=code)["checks"]}

    worker = builder.serve("mock")
    found = checks(code=0)
    assert found["postgres_bus"]["detail"] == server.url(database, secret=False)
    assert found["workers"]["detail"] == [f"mock (pid {worker.pid} on {os.uname().nodename})"]
    worker.terminate()
    worker.wait()
    assert checks(code=0)["workers"]["detail"] == "none is running"
    laptop.sql("GRANT USAGE ON SCHEMA trinity TO guest; GRANT SELECT ON ALL TABLES IN SCHEMA trinity TO guest")
    guest = ["--db", server.url(database, "guest")]
    assert "guest lacks the right to" in checks(*guest, code=1)["postgres_bus"]["detail"]
    assert "permission denied for table" in laptop.refused("dispatch", "mock", "x", *guest)
    laptop.sql("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA trinity TO guest")
    assert laptop.finish("mock", "x", *guest)["status"] == "completed"
    assert not checks("--db", server.url("absent"), code=1)["postgres_bus"]["ok"]


@pytest.mark.parametrize("where", ["TRINITY_DB", "--db", "PGPASSWORD"])
def test_the_password_reaches_no_child_file_row_or_output(laptop, server, database, where):
    url, options, word = server.url(database), [], server.secret[3:]
    laptop.env.update(TRINITY_DB=server.url(database, secret=where == "TRINITY_DB"), DATABASE_URL=url)
    if where == "--db":
        options = ["--db", url]
    if where == "PGPASSWORD":
        laptop.env["PGPASSWORD"] = server.secret
    laptop.agent("peek", "print(dict(os.environ), flush=True); note('pid', os.getpid()); hold()")
    task = laptop.dispatch("peek", "x", *options)
    seen, pid = [], laptop.first("pid")
    for _ in ("agent", "guard", "supervisor"):
        seen += [Path(f"/proc/{pid}/{name}").read_text() for name in ("cmdline", "environ") if sys.platform == "linux"]
        pid = processes.find(pid).parent
    laptop.release()
    for command in (("wait", task["id"]), ("doctor",), *(("mcp", "config", name) for name in ("claude", "codex"))):
        done = laptop.run(*command, *options)
        seen += [done.stdout, done.stderr]
    seen += [
        path.read_text(errors="replace") for path in laptop.home.rglob("*") if path.is_file() and not path.is_symlink()
    ]
    seen += [str(laptop.sql(f"SELECT * FROM {table}")) for table in ("tasks", "tails", "events", "messages")]
    assert "TRINITY_TASK_ID" in laptop.row(task, "result")[0] and word not in "".join(seen)


def test_the_mcp_server_and_its_worker_daemon_use_the_bus(laptop, server, database):
    del laptop.env["TRINITY_DB"]
    serving = laptop.start("mcp", "serve", "--db", server.url(database), stdin=subprocess.PIPE)

    def ask(method, **params):
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=serving.stdin, flush=True
        )
        line = serving.stdout.readline()
        assert server.secret[3:] not in line
        return json.loads(line)["result"]

    def call(name, **arguments):
        return json.loads(ask("tools/call", name=f"trinity_{name}", arguments=arguments)["content"][0]["text"])

    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"})
    first = laptop.json("dispatch", "mock", "x", "--db", server.url(database))
    assert call("worker", agent="mock")["id"] == first["id"]
    pid = call("worker_daemon", agent="mock", action="start")["pid"]
    try:
        second = laptop.json("dispatch", "mock", "y", "--db", server.url(database))
        assert call("status", task_id=second["id"], wait=True)["status"] == "completed"
        if sys.platform == "linux":
            assert server.secret[3:] not in "".join(
                Path(f"/proc/{pid}/{each}").read_text() for each in ("cmdline", "environ")
            )
        assert "postgres_bus" in str(call("doctor"))
    finally:
        assert call("worker_daemon", agent="mock", action="stop")["pid"] == pid


def test_a_supervisor_finds_pg8000_where_it_is_not_beside_trinity(laptop):
    command = [sys.executable, "-m", "trinity", "zc", "--wait", "mock", "x"]
    env = {**laptop.env, "PYTHONPATH": str(ROOT)}
    assert "done" in subprocess.run(command, env=env, cwd=laptop.project, capture_output=True, text=True).stdout
