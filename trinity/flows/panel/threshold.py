"""The score that a review's PASS needs."""

from __future__ import annotations

from trinity.config.trinity_json import pass_threshold
from trinity.engine.context import Context
from trinity.model import Task


def threshold_of(context: Context, task: Task) -> float:
    """The threshold that the task's panel used, else that of the task's project, wherever we are called from."""
    project = task.turn.project or task.cwd
    if task.step.flow_id:
        from trinity.flows.panel.request import panel_reports  # slow to load, and most tasks have no panel

        for panel_report in panel_reports(context.bus, [task]):
            if panel_report.synthesis:
                return panel_report.synthesis.threshold
        project = context.bus.flows.peek(task.step.flow_id).project
    return pass_threshold(context.registry_of(project).config)
