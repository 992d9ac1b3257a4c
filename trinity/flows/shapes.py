"""Tasks as JSON, the same from every front end."""

from __future__ import annotations

from collections.abc import Sequence

from trinity import limits
from trinity.bus.store import Bus
from trinity.flows import outcome
from trinity.model import Task

_FIELDS = Task._fields[: Task._fields.index("host") + 1]


def task_json(task: Task, shorten: Sequence[str] = (), bus: Bus | None = None) -> dict[str, object]:
    """A task's public fields. Those in `shorten` are cut if long, and listed under `truncated`.

    Only a task that fronts no flow can do without its `bus`.
    """
    assert bus or not task.fronts
    fields: dict[str, object] = dict(zip(_FIELDS, task))
    fields["outcome"] = (outcome.of(bus, task) if bus else outcome.of_run(task)).verdict.value
    fields["usage"] = task.usage._asdict() if task.usage else None
    cut = [name for name in shorten if len(getattr(task, name) or "") > limits.LISTED_CHARACTERS]
    for name in cut:
        start = getattr(task, name)[: limits.LISTED_CHARACTERS]
        fields[name] = f"{start}… [shortened: `trinity status {task.id}` gives it whole]"
    changes = task.changes
    if changes and "result" in shorten and len(changes) > limits.LISTED_CHANGES:
        changes = changes[: limits.LISTED_CHANGES]
        cut.append("changes")
    fields["changes"] = None if changes is None else [each._asdict() for each in changes]
    return {**fields, "truncated": cut} if cut else fields
