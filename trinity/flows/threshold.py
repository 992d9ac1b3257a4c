"""The score that a review's PASS needs."""

from __future__ import annotations

from trinity.config import pass_threshold
from trinity.flows.context import Context
from trinity.model import Task


def threshold_of(context: Context, task: Task) -> float:
    """The one that its panel went by, else that of its project: never that of the folder it is read from."""
    project = task.project or task.cwd
    if task.flow_id:
        from trinity.flows.panel.request import standings

        for standing in standings(context.bus, [task]):
            if standing.synthesis:
                return standing.synthesis.threshold
        project = context.bus.flows.peek(task.flow_id).project
    return pass_threshold(context.registry_of(project).config)
