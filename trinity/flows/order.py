"""What a caller hands to the supervisor that it starts."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.agents.provider import Provider


@dataclass(frozen=True)
class Order:
    db: str
    task_id: str
    output_file: str
    provider: Provider  # as it was when the task was accepted, whatever happens to the config since
    cap: int
    lock: int  # the descriptor of the task's liveness lock
