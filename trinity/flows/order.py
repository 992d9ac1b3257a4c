"""What a caller hands to the supervisor that it starts."""

from __future__ import annotations

from trinity.agents.provider import Provider
from trinity.model import Task
from trinity.records import NamedTuple


class Order(NamedTuple):
    db: str  # may hold a password
    task: Task  # as it was accepted, whoever writes to its row since
    provider: Provider  # as it was when the task was accepted, whatever happens to the config since
    cap: int
    lock: int  # the descriptor of the task's liveness lock

    def __repr__(self) -> str:
        return f"Order({self.task.id!r})"
