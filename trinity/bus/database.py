"""What the bus needs from a database (see sqlite.py and postgres.py), and how a failed request is retried."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from enum import Enum

from trinity.errors import OutageError, StorageError
from trinity.hints import Any, Protocol, TypeVar

Row = tuple[Any, ...]
T = TypeVar("T")
RETRY_SECONDS = 0.25
PATIENCE_SECONDS = 600


class DamageError(StorageError):
    """The database has been emptied or overwritten, which no waiting mends."""


class Topic(Enum):
    """What a process may be waiting to hear."""

    WORK = "work"  # there may be something for a worker
    ENDS = "ends"  # a task has ended, or is to be cancelled
    CANCELS = "cancels"


class Database(Protocol):
    """Statements use `?` for parameters. Every failure is a `StorageError`."""

    location: str
    skip_locked: str  # ends a SELECT that locks its rows for the transaction, and passes over those that are locked

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run a statement, and return the number of rows that it changed."""

    def transaction(self, exclusive: bool = True) -> AbstractContextManager[None]:
        """All or nothing. An inner block joins the outer one.

        Exclusive transactions run one at a time. Any other may rely only on the rows that it locks or changes.
        """

    def now(self) -> str:
        """The time by the database's clock."""

    def version(self) -> object:
        """A value that changes with every commit, or None if there is no cheap one."""

    def steady(self) -> bool:
        """False just after a restart, when nobody has yet had the chance to renew a lease."""

    def announce(self, topic: Topic) -> None:
        """Wake those who wait for `topic`, once this transaction is committed."""

    def pause(self, topic: Topic, poll: float, longest: float) -> bool:
        """Wait up to `longest` seconds for `topic`, and say whether there may be news of it.

        A database that cannot wake anyone sleeps for `poll` instead.
        """

    def schema_version(self) -> int:
        """How many migrations have been applied. Refuses a database that is not a bus."""

    def migrating(self) -> AbstractContextManager[None]:
        """The transaction in which migrations run, with whatever has to come before and after them."""

    def damage(self) -> str | None:
        """What a check of the whole database finds wrong."""

    def set_schema_version(self, version: int) -> None: ...

    def close(self) -> None: ...


def retrying(action: Callable[[], T], seconds: float, on: type[StorageError] = OutageError, log: bool = False) -> T:
    """Repeat `action` until it raises no such error, or has raised them for `seconds`. Damage is never waited out."""
    give_up = None
    while True:
        try:
            return action()
        except on as error:
            if isinstance(error, DamageError) or not seconds or (give_up and time.monotonic() >= give_up):
                raise
            if log and give_up is None:
                with suppress(OSError):  # the log may be on the disk that is full
                    print(f"Waiting: {error}", file=sys.stderr, flush=True)
            give_up = give_up or time.monotonic() + seconds
        time.sleep(RETRY_SECONDS)


def patiently(action: Callable[[], T]) -> T:
    """Retry through any storage error, such as a full disk. It is for supervisors, whose result would be lost."""
    return retrying(action, PATIENCE_SECONDS, StorageError, log=True)
