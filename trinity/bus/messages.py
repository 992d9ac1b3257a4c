"""Durable messages between agents."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.model import Message, names_of, new_id

_COLUMNS = ", ".join(Message._fields)


class Messages:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, source: str, target: str, text: str, task_id: str | None) -> Message:
        message = Message(new_id(), source, target, task_id, text, 0, self._db.now())
        self._db.execute(f"INSERT INTO messages ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", message)
        return message

    def newest(self, agent: str, unread_only: bool, limit: int) -> list[Message]:
        # A query for each half of the index, since one over both would sort the whole inbox.
        sql = f"SELECT {_COLUMNS} FROM messages WHERE target_agent = ? AND read = ? ORDER BY created_at DESC LIMIT ?"
        halves = [(name, read) for name in names_of(agent) for read in ((0,) if unread_only else (0, 1))]
        rows = [row for half in halves for row in self._db.query(sql, [*half, limit])]
        return sorted((Message(*row) for row in rows), key=lambda each: each.created_at, reverse=True)[:limit]

    def mark_read(self, message: Message) -> None:
        self._db.execute("UPDATE messages SET read = 1 WHERE id = ?", [message.id])

    def has_taken_part(self, agent: str) -> bool:
        """Whether an agent has dispatched a task, or sent or been sent a message."""
        queries = (
            "SELECT 1 FROM tasks WHERE source_agent = ?",
            "SELECT 1 FROM messages WHERE target_agent = ?",
            "SELECT 1 FROM messages WHERE source_agent = ?",
        )
        return any(self._db.query(f"{sql} LIMIT 1", [agent]) for sql in queries)
