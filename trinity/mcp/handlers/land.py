"""`land`. Its steps are taken by the call itself, so it stops when its wait does, as the command does on Ctrl-C."""

from __future__ import annotations

from typing import Any

from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows.landing import briefs as landed
from trinity.flows.landing import queue
from trinity.mcp.handlers import briefs
from trinity.mcp.handlers.terms import terms
from trinity.mcp.waiting import LongCall, WaitEndedError, Waiter
from trinity.mcp.wire import Code, ToolResult, refusal
from trinity.zc import instances


def land(
    context: Context,
    task_id: str | None,
    task_ids: tuple[str, ...],
    cwd: str | None,
    branch: str | None,
    fix_rounds: int,
    wait_timeout: float,
    brief: bool,
    **asked: Any,
) -> LongCall:
    here = context.at(cwd)
    ids = tuple(instances.id_of(here, each) for each in filter(None, (task_id, *task_ids)))
    if not ids:
        raise TrinityError("land needs task_id, or task_ids for several changes.")
    request = queue.LandRequest(ids, branch, fix_rounds, terms(**asked))

    def run(waiter: Waiter) -> ToolResult:
        try:
            report = queue.land(
                here, request, waiter.until_ended, lambda seconds: waiter.sleep(seconds, "Another land has its turn")
            )
        except WaitEndedError:
            step = "What has landed stays, and checks that have begun go on. Make the same call again for the rest."
            return refusal(Code.TIMEOUT, f"The wait has ended before all had landed. {step}")
        result = briefs.shown(here, landed.of(report)) if brief else ToolResult(report.as_json())
        return result._replace(failed=bool(report.refused))

    return LongCall(run, wait_timeout)
