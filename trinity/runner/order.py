"""What a caller sends to a supervisor. It is apart from both, so that neither loads the other's modules."""

from __future__ import annotations

from trinity.hints import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from trinity.agents.provider import Provider
    from trinity.model import Task
    from trinity.runner.quota import QuotaPlan


class SupervisorInput(NamedTuple):
    """What a supervisor is sent. Later changes to the task's row or to the config do not alter what it runs."""

    db: str
    task: Task
    provider: Provider
    cap: int
    lock: int  # the descriptor of the task's liveness lock
    quota: QuotaPlan | None = None

    def __repr__(self) -> str:
        return f"SupervisorInput({self.task.id!r})"  # `db` may hold a password
