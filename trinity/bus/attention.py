"""Finding the ended work that may still need the user, without reading the whole history.

Work that is known to be dealt with is marked as settled, which takes it out of the two indexes that are read here.
A flow is settled for one end only, so it comes back when it is continued.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from trinity.bus.database import Database
from trinity.bus.machine import Machine

PAGE = 100
# A query must repeat these conditions word for word to use the indexes on them.
_TASKS = "tasks WHERE (status = 'failed' OR needs_input = 1) AND flow_id IS NULL AND depth = 0 AND settled = 0"
_FLOWS = "flows WHERE finished_at <> coalesce(settled_end, '') AND caller_depth IS NULL"
_TASK_FOLDER = "coalesce(project, cwd)"


class Attention:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def folders(self, top: str) -> set[str]:
        """`top` and the folders below it, if they have unsettled work. Each costs one look into an index."""
        found = set()
        for rows, column in ((_TASKS, _TASK_FOLDER), (_FLOWS, "project")):
            if self._db.query(f"SELECT 1 FROM {rows} AND {column} = ? LIMIT 1", [top]):
                found.add(top)
            sql = f"SELECT {column} FROM {rows} AND {column} > ? AND {column} < ? ORDER BY {column} LIMIT 1"
            last, end = f"{top}/", f"{top}0"  # "0" is the character after "/"
            while row := self._db.query(sql, [last, end]):
                found.add(last := row[0][0])
        return found

    def tasks(self, folder: str) -> Iterator[tuple[str, str]]:
        """The time and id of each top-level task of a folder that failed or asked, newest first."""
        return self._newest_first(f"{_TASKS} AND {_TASK_FOLDER} = ?", folder)

    def flows(self, folder: str) -> Iterator[tuple[str, str]]:
        """The same for its top-level flows that have ended."""
        return self._newest_first(f"{_FLOWS} AND project = ?", folder)

    def _newest_first(self, rows: str, folder: str) -> Iterator[tuple[str, str]]:
        sql = f"SELECT created_at, id FROM {rows} AND machine = ? AND created_at <= ? AND (created_at < ? OR id < ?)"
        sql += f" ORDER BY created_at DESC, id DESC LIMIT {PAGE}"
        at, last = "~", ""
        while page := self._db.query(sql, [folder, self._machine.id, at, at, last]):
            yield from page
            at, last = page[-1]

    def later_flows(self, folder: str, kind: str, after: str) -> list[str]:
        """The ids of the next few flows of that kind that the user began in a folder."""
        sql = "SELECT id FROM flows WHERE project = ? AND kind = ? AND created_at > ? AND caller_depth IS NULL"
        return [
            row[0]
            for row in self._db.query(
                f"{sql} AND machine = ? ORDER BY created_at LIMIT 20", [folder, kind, after, self._machine.id]
            )
        ]

    def is_followed(self, task_id: str) -> bool:
        """Whether another task retries or continues this one."""
        sql = "SELECT 1 FROM tasks WHERE {} = ? LIMIT 1"
        return any(self._db.query(sql.format(column), [task_id]) for column in ("retry_of", "follows"))

    def settle(self, task_ids: Sequence[str] = (), flow_ends: Sequence[tuple[str, str]] = ()) -> None:
        """`flow_ends` has the id of each flow, and its `finished_at`."""
        with self._db.transaction():
            for task_id in task_ids:
                self._db.execute("UPDATE tasks SET settled = 1 WHERE id = ?", [task_id])
            for flow_id, end in flow_ends:
                self._db.execute("UPDATE flows SET settled_end = ? WHERE id = ?", [end, flow_id])

    def unsettle(self, task_id: str) -> None:
        """Have a task, or its flow, looked at again."""
        self._db.execute("UPDATE tasks SET settled = 0 WHERE id = ?", [task_id])
        sql = "UPDATE flows SET settled_end = NULL WHERE id = (SELECT flow_id FROM tasks WHERE id = ?)"
        self._db.execute(sql, [task_id])
