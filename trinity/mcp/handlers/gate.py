"""The tools of the gate. A caller chooses agents, never commands: the checks come from the project and the config."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from trinity.changes.freeze import Selection
from trinity.config import paths
from trinity.engine.context import Context
from trinity.engine.outcome import of_flow
from trinity.errors import TrinityError
from trinity.flows.gate import report as gates
from trinity.flows.gate import request as gate
from trinity.flows.pipeline import request as pipelines
from trinity.flows.pipeline import view
from trinity.flows.proof import bundle
from trinity.mcp.handlers import briefs
from trinity.mcp.handlers.tasks import check_known, check_source
from trinity.mcp.handlers.terms import terms
from trinity.mcp.results import is_error
from trinity.mcp.wire import ToolResult, Wait
from trinity.model import Task
from trinity.zc import gating


def orchestrate(
    context: Context,
    task_type: str | None,
    previous_agent: str | None,
    pipeline: str | None,
    dry_run: bool,
    best_of: tuple[str, ...],
    worktree: bool,
    wait: bool,
    wait_timeout: float,
    brief: bool,
    **shared: Any,
) -> ToolResult | Wait:
    context, asked = _request(context, **shared)
    if previous_agent:
        check_known(context, previous_agent)
    if pipeline:
        if best_of or worktree or asked.authors:
            raise TrinityError(
                "A pipeline's file names its agents and its gates. Leave out agent, best_of and worktree."
            )
        path = os.path.realpath(
            os.path.join(paths.absolute(asked.cwd or context.project), os.path.expanduser(pipeline))
        )
        paths.allowed_cwd(os.path.dirname(path))
        if dry_run:
            return ToolResult(view.order_json(view.of(pipelines.dry_run(context, path, asked))))
        started = pipelines.begin(context, path, asked)
    elif dry_run:
        raise TrinityError("dry_run needs a pipeline, whose order and agents it shows.")
    elif best_of and asked.authors:
        raise TrinityError("Give agent for one author or best_of for several, not both.")
    else:
        who = replace(asked, task_type=task_type, previous=previous_agent, authors=asked.authors or best_of)
        started = gate.begin(context, replace(who, worktree=worktree or bool(best_of)))
    return _begun(context, started, wait, wait_timeout, brief)


def existing(
    context: Context, staged: bool, base: str | None, wait: bool, wait_timeout: float, brief: bool, **shared: Any
) -> ToolResult | Wait:
    """It takes no pull request: only the user can let a stranger's code run."""
    context, asked = _request(context, **shared)
    return _begun(context, [gating.begin(context, asked, Selection(staged, base))], wait, wait_timeout, brief)


def _request(
    context: Context,
    task: str,
    source_agent: str,
    cwd: str | None,
    agent: str | None,
    reviewers: tuple[str, ...],
    preset: str | None,
    exclude: tuple[str, ...],
    confirm: bool,
    fix_rounds: int,
    require_test: bool,
    **asked: Any,
) -> tuple[Context, gate.GateRequest]:
    context = context.at(cwd)
    check_source(context, source_agent)
    return context, gate.GateRequest(
        prompt=task,
        source=source_agent,
        cwd=cwd,
        authors=(agent,) if agent else (),
        reviewers=reviewers,
        preset=preset,
        require_test=require_test,
        fix_rounds=fix_rounds,
        exclude=exclude,
        confirm=confirm,
        terms=terms(**asked),
    )


def _begun(context: Context, started: Sequence[Task], wait: bool, seconds: float, brief: bool) -> ToolResult | Wait:
    if wait:
        return Wait(tuple(each.id for each in started), seconds)
    return (briefs.outcome if brief else outcome)(context, started)


def outcome(context: Context, started: Sequence[Task]) -> ToolResult:
    bus = context.bus
    found = gates.gate_of(bus, started[0].id)
    failed = is_error(of_flow(bus, started[0].step.flow_id or ""))
    return ToolResult(gates.flow_json(bus, found) if found else view.pipeline_json(bus, started[0]), failed)


def proof(context: Context, task_id: str) -> ToolResult:
    return ToolResult(bundle.proof_json(bundle.gather(context, task_id)))
