"""The tool that changes files and findings. It has no `force`: to pass over a gate's verdict is for the user."""

from __future__ import annotations

from trinity.admin import worktrees
from trinity.changes.worktrees import repair
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows import apply as applying
from trinity.flows import posting
from trinity.flows.panel import dismissals
from trinity.flows.panel.request import panel_reports
from trinity.mcp.wire import ToolResult
from trinity.review.report_json import finding_json
from trinity.zc import changes, instances


def undo(context: Context, task_id: str, cwd: str | None, all: bool) -> ToolResult:
    return ToolResult(changes.undo(context.at(cwd), task_id, everything=all).as_json())


def redo(context: Context, task_id: str, cwd: str | None) -> ToolResult:
    return ToolResult(changes.undo(context.at(cwd), task_id, redo=True).as_json())


def apply(context: Context, task_id: str, cwd: str | None) -> ToolResult:
    context, index = context.at(cwd), WorktreeIndex()
    record = repair.restored(index, worktrees.find(context, index, task_id))
    done = applying.apply(context, index, record)
    return ToolResult({**worktrees.named(record), "applied": True, **done._asdict()})


def cleanup(context: Context, task_id: str, cwd: str | None, delete_branch: bool) -> ToolResult:
    context, index = context.at(cwd), WorktreeIndex()
    record = worktrees.find(context, index, task_id)
    done = worktrees.cleanup(context, index, record, force=False, delete_branch=delete_branch)
    return ToolResult({**worktrees.named(record), **done.as_json()})


def dismiss(
    context: Context, finding: str, why: str, cwd: str | None, branch: str | None, pr: int | None
) -> ToolResult:
    return ToolResult(finding_json(dismissals.dismiss(context.at(cwd).project, finding, why, False, branch, pr)))


def reopen(context: Context, finding: str, cwd: str | None, branch: str | None, pr: int | None) -> ToolResult:
    return ToolResult(finding_json(dismissals.dismiss(context.at(cwd).project, finding, None, True, branch, pr)))


def post(context: Context, task_id: str, cwd: str | None) -> ToolResult:
    context = context.at(cwd)
    task = tasks.status(context, instances.id_of(context, task_id))
    for found in panel_reports(context.bus, [task]):
        return ToolResult(posting.post(found.directory, context.project)._asdict())
    raise TrinityError(f"Task {task.id} is no reviewer of a panel. Give one of the task_ids of trinity_review.")
