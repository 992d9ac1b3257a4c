"""A throwaway PostgreSQL server, and machines that share a bus on it."""

import glob
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pg8000.dbapi
import pg8000.exceptions

from support import User, until


def _programs():
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    assert found, "install PostgreSQL's server: apt-get install postgresql, or conda-forge's postgresql"
    return Path(found).resolve().parent


# Found on import, before a test takes on a scratch PATH.
PROGRAMS = _programs()
OPENSSL, SETPRIV = shutil.which("openssl"), shutil.which("setpriv")
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
RULES = """\
local all all trust
hostssl all tls_only all scram-sha-256
hostnossl all plain_only all scram-sha-256
hostssl all certified all cert
host all trusted all trust
host all tls_only,plain_only,certified all reject
host all all all scram-sha-256
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, address="127.0.0.1", enter=(), tls=False, fsync=False):
        """`enter` is the command that runs a program in the server's network namespace."""
        self.address, self.port, self._enter = address, free_port(), list(enter)
        self.secret = f"p@/{os.urandom(8).hex()}"
        self.folder = Path(tempfile.mkdtemp(prefix="trinity-pg-"))
        self._numbers, self._process, self._as_owner = itertools.count(), None, []
        if os.geteuid() == 0:  # which PostgreSQL refuses to be
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as_owner = [SETPRIV, f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
        # A collation that ignores punctuation, as most real databases' do.
        locale = ["--locale=C", "--locale-provider=icu", "--icu-locale=en-u-ka-shifted"]
        self.icu = "icu" in self._run(PROGRAMS / "initdb", "--help")
        self._run(PROGRAMS / "initdb", "-N", "-U", "admin", "-E", "UTF8", *locale[: 3 if self.icu else 1], "data")
        (self.folder / "data" / "pg_hba.conf").write_text(RULES)
        self._settings = {"listen_addresses": address, "port": self.port, "unix_socket_directories": self.folder}
        self._settings.update(fsync=fsync, password_encryption="scram-sha-256")  # md5 is the default before 14
        if tls:
            self._make_certificates()
            self._settings.update(
                ssl="on", ssl_cert_file="../server.crt", ssl_key_file="../server.key", ssl_ca_file="../ca.crt"
            )
        self.start()
        for role in ("team", "guest", "tls_only", "plain_only", "certified", "trusted"):
            self.sql("postgres", f"CREATE ROLE {role} LOGIN PASSWORD '{self.secret}'")

    def _run(self, *command):
        return subprocess.run(
            [*self._as_owner, *command], cwd=self.folder, env={}, check=True, capture_output=True, text=True
        ).stdout

    def _make_certificates(self):
        signed = ["-CA", "ca.crt", "-CAkey", "ca.key"]
        for name, more in (
            ("ca", []),
            ("stranger", []),
            ("server", [*signed, "-addext", "subjectAltName=DNS:localhost"]),
            ("certified", signed),
        ):
            key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", f"{name}.key"]
            self._run(OPENSSL, "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.crt", *more)

    def start(self):
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        with open(self.folder / "log", "a") as log:
            command = [*self._enter, *self._as_owner, PROGRAMS / "postgres", "-D", "data", *options]
            self._process = subprocess.Popen(command, cwd=self.folder, env={"LC_ALL": "C"}, stdout=log, stderr=log)
        until(self._answers, 60)

    def _answers(self):
        assert self._process.poll() is None, (self.folder / "log").read_text()
        with suppress(pg8000.exceptions.Error, OSError):
            return self.sql("postgres", "SELECT 1")

    def stop(self, crash=False):
        self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self._process.wait(60)

    def close(self):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def new_database(self, owner="team", options=""):
        name = f"bus{next(self._numbers)}"
        self.sql("postgres", f"CREATE DATABASE {name} OWNER {owner} {options}")
        return name

    def url(self, database, user="team", secret=True, host=None):
        who = user + (":" + self.secret.replace("@", "%40").replace("/", "%2F") if secret else "")
        return f"postgresql://{who}@{host or self.address}:{self.port}/{database}"

    def connect(self, database):
        path = f"{self.folder}/.s.PGSQL.{self.port}"
        connection = pg8000.dbapi.connect(
            "admin", database=database, unix_sock=path, ssl_context=False, startup_params={"search_path": "trinity"}
        )
        connection.autocommit = True
        return connection

    def sql(self, database, query, *parameters):
        with closing(self.connect(database)) as connection:
            cursor = connection.cursor()
            cursor.execute(query.replace("%", "%%").replace("?", "%s") if parameters else query, parameters)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []


class Pooler:
    """PgBouncer in front of a server."""

    def __init__(self, server, mode, size=20):
        assert PGBOUNCER, "install PgBouncer: apt-get install pgbouncer"
        self._server, self.port = server, free_port()
        users, settings = server.folder / "users.txt", server.folder / f"pooler{self.port}.ini"
        users.write_text(f'"team" "{server.secret}"\n')
        settings.write_text(
            f"[databases]\n* = host={server.address} port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {users}\npool_mode = {mode}\ndefault_pool_size = {size}\n"
        )
        self._process = subprocess.Popen([*server._as_owner, PGBOUNCER, "-q", settings], cwd=server.folder, env={})
        until(self._listens)

    def _listens(self):
        assert self._process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def url(self, database):
        return self._server.url(database).replace(f":{self._server.port}/", f":{self.port}/")

    def close(self):
        self._process.kill()
        self._process.wait()


class Member(User):
    """A user whose own home stands for a machine on a shared bus."""

    def __init__(self, folder, unpacked, server, database):
        super().__init__(folder, unpacked)
        self.server, self.database = server, database
        self.env["TRINITY_DB"] = server.url(database)

    def sql(self, query, *parameters):
        return self.server.sql(self.database, query, *parameters)

    def row(self, task, columns="status"):
        return self.sql(f"SELECT {columns} FROM tasks WHERE id = ?", task["id"])[0]

    def serve(self, agent, *options, **how):
        """A worker, once it is at work."""
        worker = self.start("worker", agent, *options, **how)
        assert "Waiting for tasks" in worker.stderr.readline()
        return worker

    def maps(self, other):
        return ["--map", f"{other.project}={self.project}"]
