"""The bus's database on a PostgreSQL server, which several machines can share."""

from __future__ import annotations

import itertools
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta, timezone
from functools import lru_cache

from trinity import model
from trinity.bus.address import Address
from trinity.bus.connection import Connection, Reply
from trinity.bus.database import Row, Topic, retrying
from trinity.errors import OutageError, StorageError

_WRITERS = 0x5452494E  # "TRIN": the advisory lock that an exclusive transaction holds
_CLOCK = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint"
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_TABLES = "FROM pg_catalog.pg_tables WHERE schemaname = 'trinity'"
# Text cannot hold NUL. One noncharacter stands for it, which keeps lengths, and another escapes those two.
_NUL, _ESCAPE = "\ufdd0", "\ufdd1"
# After a restart, those who were waiting for the server get this long to renew and to record.
RESTART_GRACE_SECONDS = 5


class Postgres:
    skip_locked = "FOR UPDATE SKIP LOCKED"

    def __init__(self, address: Address, patience: float) -> None:
        """`patience` is how long to wait for the server to say whether an interrupted commit was made."""
        self.location, self._address, self._patience = address.location, address, patience
        self._connection = Connection(address)
        self._topics: set[Topic] = set()
        self._exclusive: bool | None = None  # None outside a transaction
        self._failure: StorageError | None = None  # what aborted this transaction
        self._announced: set[Topic] = set()
        self._defining = False
        self._read_clock()

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return [tuple(map(_unescaped, row)) for row in self._run(sql, parameters).rows]

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        if self._defining and not parameters:
            # Ids and times must sort by their bytes, whatever the database's locale.
            sql = re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', sql)
            return self._script(sql.replace("INTEGER PRIMARY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY")).changed
        return self._run(sql, parameters).changed

    @contextmanager
    def transaction(self, exclusive: bool = True) -> Iterator[None]:
        if self._exclusive is not None:
            assert self._exclusive or not exclusive, "taking the lock after a row's could deadlock"
            yield
            return
        lock = f"DO 'BEGIN PERFORM pg_advisory_xact_lock({_WRITERS}); END';" if exclusive else ""
        try:
            ((number, clock),) = self._script(f"BEGIN; {lock} SELECT txid_current(), {_CLOCK}").rows
            self._set_clock(clock)
            self._exclusive = exclusive
            yield
            self._commit(number)
        except BaseException:
            if not self._connection.closed:
                with suppress(StorageError):
                    self._connection.script("ROLLBACK")
            raise
        finally:
            self._exclusive, self._failure, self._announced = None, None, set()

    def _commit(self, number: int) -> None:
        if self._failure:
            raise self._failure
        try:
            self._script("".join(f"NOTIFY trinity_{topic.value};" for topic in self._announced) + "COMMIT")
        except OutageError:
            # The reply was lost, which does not say that the commit was.
            self._exclusive = self._failure = None
            if not retrying(lambda: self._committed(number), self._patience):
                raise

    def _committed(self, number: int) -> bool:
        # A server that crashed may never have heard of that number.
        sql = f"SELECT CASE WHEN txid_current() > {number:d} THEN txid_status({number:d}) END"
        ((status,),) = self._script(sql).rows
        if status == "in progress":
            raise OutageError(f"The bus at {self.location} has not said if it took a change. Look before you retry.")
        return bool(status == "committed")

    def now(self) -> str:
        if self._exclusive is None:
            self._read_clock()
        return model.stamp(self._clock + timedelta(seconds=time.monotonic() - self._clock_read))

    def _read_clock(self) -> None:
        self._set_clock(self._run(f"SELECT {_CLOCK}", ()).rows[0][0])

    def _set_clock(self, microseconds: int) -> None:
        self._clock, self._clock_read = _EPOCH + timedelta(microseconds=microseconds), time.monotonic()
        model.follow_clock(self._clock)

    def version(self) -> object:
        return None

    def steady(self) -> bool:
        sql = f"SELECT clock_timestamp() > pg_postmaster_start_time() + interval '{RESTART_GRACE_SECONDS} s'"
        return bool(self.query(sql)[0][0])

    def announce(self, topic: Topic) -> None:
        assert self._exclusive is not None
        self._announced.add(topic)

    def pause(self, topic: Topic, poll: float, longest: float) -> bool:
        if topic in self._topics and not self._connection.closed:
            return self._connection.notified(f"trinity_{topic.value}", longest)
        self._script(f"LISTEN trinity_{topic.value}")
        self._topics.add(topic)
        return True  # the news may have come before this

    def schema_version(self) -> int:
        tables = {name for (name,) in self.query(f"SELECT tablename {_TABLES}")}
        if tables and "bus_version" not in tables:
            raise StorageError(f"The schema trinity at {self.location} is not a Trinity bus. Name another database.")
        return int(self.query("SELECT version FROM trinity.bus_version")[0][0]) if tables else 0

    @contextmanager
    def migrating(self) -> Iterator[None]:
        with self.transaction():
            # IF NOT EXISTS would ask for the right to create one even so.
            if not self.query("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = 'trinity'"):
                self._script("CREATE SCHEMA trinity")
            if not self.schema_version():
                self._script("CREATE TABLE trinity.bus_version AS SELECT 0 AS version")
            self._defining = True
            try:
                yield
            finally:
                self._defining = False

    def set_schema_version(self, version: int) -> None:
        self.execute("UPDATE bus_version SET version = ?", [version])

    def damage(self) -> str | None:
        rows = self.query(
            "SELECT wanted || ' on trinity.' || tablename FROM"
            f" (SELECT tablename {_TABLES} AND tablename <> 'bus_version' OFFSET 0) AS ours,"
            " unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS wanted"
            " WHERE NOT has_table_privilege('trinity.' || quote_ident(tablename), wanted) ORDER BY 1 LIMIT 1"
        )
        return f"{self._address.user} lacks the right to {rows[0][0]}" if rows else None

    def close(self) -> None:
        self._connection.close()

    def _run(self, sql: str, parameters: Sequence[object]) -> Reply:
        values = [*map(_escaped, parameters)]
        return self._send(lambda: self._connection.run(_numbered(sql), values))

    def _script(self, sql: str) -> Reply:
        return self._send(lambda: self._connection.script(sql))

    def _send(self, request: Callable[[], Reply]) -> Reply:
        if self._failure:
            raise self._failure
        if self._exclusive is None and self._connection.closed:
            self._connection, self._topics = Connection(self._address), set()
        try:
            return request()
        except StorageError as error:
            if self._exclusive is not None:  # the server has given up the whole transaction, whoever catches this
                self._failure = error
            raise


@lru_cache(maxsize=256)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


def _escaped(value: object) -> str | None:
    if value is None:
        return None
    return str(value).replace(_ESCAPE, f"{_ESCAPE}1").replace(_NUL, f"{_ESCAPE}0").replace("\0", _NUL)


def _unescaped(value: object) -> object:
    if not isinstance(value, str):
        return value
    return value.replace(_NUL, "\0").replace(f"{_ESCAPE}0", _NUL).replace(f"{_ESCAPE}1", _ESCAPE)
