"""The tools of the gate. A caller chooses agents, never commands: the checks come from the project and the config."""

from __future__ import annotations

import os
from collections.abc import Sequence

from trinity.config import paths
from trinity.engine.context import Context
from trinity.engine.outcome import of_flow
from trinity.errors import TrinityError
from trinity.flows.gate import report as gates
from trinity.flows.gate import request as gate
from trinity.flows.pipeline import request as pipelines
from trinity.flows.pipeline import view
from trinity.flows.proof import bundle
from trinity.mcp.handlers.tasks import check_known, check_source
from trinity.mcp.results import is_error
from trinity.mcp.wire import ToolResult, Wait
from trinity.model import Task


def orchestrate(
    context: Context,
    task: str,
    source_agent: str,
    cwd: str | None,
    task_type: str | None,
    previous_agent: str | None,
    pipeline: str | None,
    reviewers: tuple[str, ...],
    best_of: tuple[str, ...],
    fix_rounds: int,
    worktree: bool,
    wait: bool,
    wait_timeout: float,
) -> ToolResult | Wait:
    context = context.at(cwd)
    check_source(context, source_agent)
    if previous_agent:
        check_known(context, previous_agent)
    if pipeline:
        if best_of or worktree:
            raise TrinityError("A pipeline's file names its agents and its gates. Leave out best_of and worktree.")
        path = os.path.realpath(os.path.join(paths.absolute(cwd or context.project), os.path.expanduser(pipeline)))
        paths.allowed_cwd(os.path.dirname(path))
        asked = gate.GateRequest(task, source_agent, cwd=cwd, reviewers=reviewers, fix_rounds=fix_rounds)
        started = pipelines.begin(context, path, asked)
    else:
        asked = gate.GateRequest(
            prompt=task,
            source=source_agent,
            task_type=task_type,
            previous=previous_agent,
            cwd=cwd,
            authors=best_of,
            reviewers=reviewers,
            fix_rounds=fix_rounds,
            worktree=worktree or bool(best_of),
        )
        started = gate.begin(context, asked)
    return Wait(tuple(each.id for each in started), wait_timeout) if wait else outcome(context, started)


def outcome(context: Context, started: Sequence[Task]) -> ToolResult:
    bus = context.bus
    found = gates.gate_of(bus, started[0].id)
    failed = is_error(of_flow(bus, started[0].step.flow_id or ""))
    return ToolResult(gates.flow_json(bus, found) if found else view.pipeline_json(bus, started[0]), failed)


def proof(context: Context, task_id: str) -> ToolResult:
    return ToolResult(bundle.proof_json(bundle.gather(context, task_id)))
