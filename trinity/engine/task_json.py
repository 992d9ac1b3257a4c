"""Tasks as JSON, the same from every front end."""

from __future__ import annotations

from collections.abc import Sequence

from trinity import limits
from trinity.bus.store import Bus
from trinity.engine import outcome
from trinity.model import Task

_PUBLIC = (
    *("id", "source_agent", "target_agent", "task_type", "prompt", "cwd", "status", "depth", "result", "error"),
    *("created_at", "started_at", "finished_at", "heartbeat_at", "parent_task_id", "review_task_id", "gate_status"),
    *("gate_updated_at", "route_json", "verification_json", "acceptance_status", "acceptance_reason", "accepted_at"),
    *("instance", "failure", "returncode", "output_file", "session_id", "usage", "warnings", "access", "timeout"),
    *("spawned_by", "retry_of", "changes", "needs_input", "host"),
    *("model", "effort", "allow", "budget", "on_quota", "resets_at", "refused", "follows"),
)


def task_json(task: Task, bus: Bus, shorten: Sequence[str] = ()) -> dict[str, object]:
    """A task's public fields. Those in `shorten` are cut if long, and listed under `truncated`."""
    every = task.flat()
    fields: dict[str, object] = {name: every[name] for name in _PUBLIC}
    fields["outcome"] = outcome.of(bus, task).verdict.value
    fields["usage"] = task.run.usage._asdict() if task.run.usage else None
    fields["budget"] = task.terms.budget._asdict() if task.terms.budget else None
    fields["allow"], fields["refused"] = list(task.terms.allow), list(task.run.refused)
    cut = [name for name in shorten if len(every[name] or "") > limits.LISTED_CHARACTERS]
    for name in cut:
        start = every[name][: limits.LISTED_CHARACTERS]
        fields[name] = f"{start}… [shortened: `trinity status {task.id}` gives it whole]"
    changes = task.run.changes
    if changes and "result" in shorten and len(changes) > limits.LISTED_CHANGES:
        changes = changes[: limits.LISTED_CHANGES]
        cut.append("changes")
    fields["changes"] = None if changes is None else [each._asdict() for each in changes]
    return {**fields, "truncated": cut} if cut else fields
