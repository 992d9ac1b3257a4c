"""The bus's database as a SQLite file."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress

from trinity.bus.database import DamageError, Row, Topic
from trinity.config import jsonfile, paths
from trinity.errors import StorageError
from trinity.model import now

APPLICATION_ID = 0x5452494E  # "TRIN"
BUSY_SECONDS = 60
_SMALLEST_PAGE = 512


class SQLite:
    skip_locked = ""  # every transaction is exclusive

    def __init__(self, path: str, seed: str | None = None) -> None:
        """A new bus starts with what the Trinity Lite database at `seed` holds, if there is one."""
        self.location, self._seed = path, seed
        folder = paths.private_dir(os.path.dirname(path))
        try:
            if not os.path.lexists(path):
                _create(path)
            self._check_not_emptied()
            self._connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
        except OSError as error:
            raise paths.unwritable(folder, error.strerror) from None
        except sqlite3.Error as error:
            raise self._explain(error) from None
        self.execute("PRAGMA synchronous = NORMAL")

    def _check_not_emptied(self) -> None:
        """Refuse a file that was truncated in use. SQLite would take it for a new one, and wait for all to close it."""
        # A new one gets its first page before its index of the log, so the size is read again after that.
        path = self.location
        if _lacks_pages(path) and os.path.exists(f"{os.path.realpath(path)}-shm") and _lacks_pages(path):
            raise self._damage("it was emptied while in use")

    def _damage(self, cause: str) -> DamageError:
        step = f"Move the file away, or name another with --db. What agents printed stays in {paths.state_dir()}."
        return DamageError(f"Cannot use the bus at {self.location}: {cause}. {step}")

    def _explain(self, error: sqlite3.Error) -> StorageError:
        cause = str(error)
        if "malformed" in cause or "not a database" in cause:
            return self._damage(cause)
        if "readonly" in cause or "unable to open" in cause:
            return paths.unwritable(self.location, cause)
        if "locked" in cause:
            step = "Stop the program that holds it, then try again."
        elif "full" in cause or "I/O" in cause:
            step = "Free some disk space, then try again."
        else:
            step = "Move the file away, or name another with --db."
        return StorageError(f"Cannot use the bus at {self.location}: {cause}. {step}")

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        if not self._connection.in_transaction:
            self._check_not_emptied()
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        if not self._connection.in_transaction or sql == "COMMIT":
            self._check_not_emptied()
        try:
            return self._connection.execute(sql, parameters).rowcount
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def transaction(self, exclusive: bool = True) -> AbstractContextManager[None]:
        return nullcontext() if self._connection.in_transaction else self._transaction()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self._connection.rollback()

    def now(self) -> str:
        return now()

    def version(self) -> object:
        return self.query("PRAGMA data_version"), self._connection.total_changes

    def steady(self) -> bool:
        return True

    def announce(self, topic: Topic) -> None:
        """Nobody listens: they poll."""

    def pause(self, topic: Topic, poll: float, longest: float) -> bool:
        time.sleep(poll)
        return True

    def schema_version(self) -> int:
        # One statement, so that both are read from one state of a file that others are creating.
        ((owner, version),) = self.query("SELECT * FROM pragma_application_id, pragma_user_version")
        if owner != APPLICATION_ID and (owner or version):
            raise StorageError(f"{self.location} is not a Trinity bus. Name another file with --db.")
        return int(version)

    @contextmanager
    def migrating(self) -> Iterator[None]:
        from trinity.bus import lite  # needed only to create or upgrade a bus

        seed = self._seed if self._seed and os.path.isfile(self._seed) else None
        with lite.LiteImport(self, seed) as takeover:
            self._use_wal()
            with self.transaction():
                takeover.set_aside(self._back_up)
                yield
                takeover.copy_rows()

    def damage(self) -> str | None:
        ((found,),) = self.query("PRAGMA quick_check(1)")
        return None if found == "ok" else str(found)

    def _back_up(self, path: str) -> None:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        try:
            # Through a second connection, since ours holds the write lock.
            with closing(sqlite3.connect(self.location)) as source, closing(sqlite3.connect(path)) as target:
                source.backup(target)
        except sqlite3.Error as error:
            os.unlink(path)
            raise self._explain(error) from None

    def _use_wal(self) -> None:
        # SQLite does not wait for a lock when it changes the journal mode.
        give_up = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA main.journal_mode = WAL").fetchall()
                return
            except sqlite3.Error as error:
                if "locked" not in str(error) or time.monotonic() > give_up:
                    raise self._explain(error) from None
                time.sleep(0.005)

    def set_schema_version(self, version: int) -> None:
        self.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.execute(f"PRAGMA user_version = {version:d}")

    def close(self) -> None:
        self._connection.close()


def _lacks_pages(path: str) -> bool:
    try:
        return os.stat(path).st_size < _SMALLEST_PAGE
    except OSError:
        return False


def _create(path: str) -> None:
    """Create the file for this user alone. SQLite gives the same mode to the files that it puts beside it."""
    with jsonfile.locked(path):
        if not os.path.lexists(path):
            for suffix in ("-wal", "-shm"):  # of a bus that was moved away, and that others may still have open
                with suppress(FileNotFoundError):
                    os.unlink(path + suffix)
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
