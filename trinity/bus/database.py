"""The seam between the bus and a database. It knows nothing of tasks."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = tuple[Any, ...]


class Database(Protocol):
    """Statements use `?` for parameters. Every failure is a `StorageError`."""

    location: str

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]: ...

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> int:
        """Run a statement, and return the number of rows that it changed."""

    def transaction(self) -> AbstractContextManager[None]:
        """Exclude every other writer until the block ends. An inner block joins the outer one."""

    def schema_version(self) -> int:
        """How many migrations have been applied. Refuses a database that is not a bus."""

    def migrating(self) -> AbstractContextManager[None]:
        """The transaction in which migrations run, with whatever has to come before and after them."""

    def damage(self) -> str | None:
        """What a check of the whole database finds wrong."""

    def set_schema_version(self, version: int) -> None: ...

    def close(self) -> None: ...
