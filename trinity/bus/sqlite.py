"""The database seam on SQLite."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from trinity import paths
from trinity.bus.database import Row, Topic
from trinity.errors import StorageError
from trinity.model import now

APPLICATION_ID = 0x5452494E  # "TRIN"
BUSY_SECONDS = 60


class SQLite:
    skip_locked = ""  # every transaction is exclusive

    def __init__(self, path: str, seed: str | None = None) -> None:
        """A new bus starts with what the Trinity Lite database at `seed` holds, if there is one."""
        self.location, self._seed = path, seed
        folder = paths.private_dir(os.path.dirname(path))
        try:
            # Created here for its mode, which SQLite copies to the files that it puts beside it.
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
            self._connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
        except OSError as error:
            raise paths.unwritable(folder, error.strerror) from None
        except sqlite3.Error as error:
            raise self._explain(error) from None
        self.execute("PRAGMA synchronous = NORMAL")

    def _explain(self, error: sqlite3.Error) -> StorageError:
        cause = str(error)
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
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        try:
            return self._connection.execute(sql, parameters).rowcount
        except sqlite3.Error as error:
            raise self._explain(error) from None

    @contextmanager
    def transaction(self, exclusive: bool = True) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self._connection.rollback()

    def now(self) -> str:
        return now()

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
        from trinity.bus import lite

        seed = self._seed if self._seed and os.path.isfile(self._seed) else None
        with lite.Takeover(self, seed) as takeover:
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
