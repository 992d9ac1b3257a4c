"""Taking over a Trinity Lite database: upgrading it in place, or starting a new bus from its rows."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from urllib.parse import quote

from trinity.bus.database import Database
from trinity.errors import StorageError
from trinity.model import Evidence, Message, now

_OLDEST_COLUMNS = (
    *("id", "source_agent", "target_agent", "task_type", "prompt", "cwd", "status", "depth", "result", "error"),
    *("created_at", "started_at", "finished_at", "heartbeat_at"),
)
# Later versions of Trinity Lite added these.
_TASK_COLUMNS = (*_OLDEST_COLUMNS, "parent_task_id", "route_json", *Evidence._fields)
_LOST = "It was running under Trinity Lite when the bus was upgraded, so its outcome is not known."


class LiteImport:
    """Entering checks the old database. `set_aside` then runs before the first migration, and `copy_rows` after."""

    def __init__(self, database: Database, seed: str | None) -> None:
        self._db, self._seed = database, seed
        self._source: tuple[str, str] | None = None  # the old rows' schema, and their tables' prefix
        self._attached = False

    def __enter__(self) -> LiteImport:
        # Tables first: if they are ours, made by another process meanwhile, the version then says so.
        has_tables = self._db.query("SELECT 1 FROM sqlite_master LIMIT 1")
        if self._db.schema_version():
            return self
        if has_tables:
            self._check("main", self._db.location, "Name another file with --db.")
        elif self._seed:
            step = "Move it away to start with an empty bus."
            try:
                self._db.execute("ATTACH DATABASE ? AS seed", [f"file:{quote(self._seed)}?mode=ro"])
                self._attached = True
                if self._db.query("SELECT 1 FROM seed.sqlite_master LIMIT 1"):
                    self._check("seed", self._seed, step)
            except StorageError:
                raise StorageError(
                    f"Cannot copy the history in {self._seed}: it is damaged, or is another program's. {step}"
                ) from None
        return self

    def __exit__(self, *_: object) -> None:
        if self._attached:
            self._db.execute("DETACH DATABASE seed")

    def set_aside(self, back_up: Callable[[str], None]) -> None:
        if self._db.schema_version():
            return
        if self._columns("main", "tasks"):
            names = (f"{self._db.location}{f'.{n}' if n else ''}.bak" for n in itertools.count())
            back_up(next(name for name in names if not os.path.lexists(name)))
            self._db.execute("PRAGMA legacy_alter_table = ON")  # so that the user's views go on naming `tasks`
            for table in filter(lambda table: self._columns("main", table), ("tasks", "messages")):
                self._db.execute(f"ALTER TABLE {table} RENAME TO lite_{table}")
            self._source = ("main", "lite_")
        # One that has been upgraded is a bus in its own right, whose tasks must not be run from two places.
        elif self._attached and self._columns("seed", "tasks") and "output_file" not in self._columns("seed", "tasks"):
            self._source = ("seed", "")

    def copy_rows(self) -> None:
        if self._source is None:
            return
        schema, prefix = self._source
        old = f"{schema}.{prefix}tasks"
        lost = {"status": "'failed'", "error": f"'{_LOST}'", "finished_at": f"'{now()}'"}
        names = [name for name in _TASK_COLUMNS if name in self._columns(schema, f"{prefix}tasks")]
        values = [
            f"CASE status WHEN 'running' THEN {lost[name]} ELSE {name} END" if name in lost else name for name in names
        ]
        failure = "CASE status WHEN 'running' THEN 'lost' WHEN 'failed' THEN 'error' END"
        self._db.execute(
            f"INSERT INTO main.tasks ({', '.join(names)}, failure) SELECT {', '.join(values)}, {failure} FROM {old}"
        )
        self._db.execute(
            "INSERT INTO events (task_id, at, kind, detail)"
            f" SELECT id, ?, 'failed', 'lost' FROM {old} WHERE status = 'running'",
            [now()],
        )
        if self._columns(schema, f"{prefix}messages"):
            columns = ", ".join(Message._fields)
            self._db.execute(f"INSERT INTO main.messages ({columns}) SELECT {columns} FROM {schema}.{prefix}messages")
        for table in ("tasks", "messages") if schema == "main" else ():
            self._db.execute(f"DROP TABLE IF EXISTS {prefix}{table}")

    def _check(self, schema: str, path: str, step: str) -> None:
        if not set(_OLDEST_COLUMNS) <= self._columns(schema, "tasks"):
            raise StorageError(f"{path} is not a Trinity bus. {step}")
        if self._db.query(f"PRAGMA {schema}.quick_check(1)") != [("ok",)]:
            raise StorageError(f"{path} is damaged. Restore it from a backup. {step}")

    def _columns(self, schema: str, table: str) -> set[str]:
        return {row[1] for row in self._db.query(f"PRAGMA {schema}.table_info({table})")}
