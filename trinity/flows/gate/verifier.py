"""A check that is a Python function of the caller's, and so has to run in the caller's process."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.engine.recovery import has_ended
from trinity.flows import steps
from trinity.flows.context import FlowState
from trinity.flows.gate import checking, report
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.rounds import CheckResult
from trinity.model import Trigger
from trinity.runner.lease import extended
from trinity.text import one_line, storable


def wait_and_verify(context: Context, task_id: str, verify: Callable[[], object]) -> None:
    """Wait for a gate to end, and call `verify` whenever one of its rounds gets that far."""
    while not has_ended(context, task_id):
        found = report.gate_of(context.bus, task_id)
        if found and found.gate.round.awaits_verifier:
            with extended(context.bus, task_id):
                _answer(context, found.flow.id, _result_of(verify))
        else:
            tasks.wait(context, [task_id], 0.05)


def _answer(context: Context, flow_id: str, result: CheckResult) -> None:
    def change(state: FlowState) -> FlowState:
        assert isinstance(state, Candidates)
        (gate,) = state.gates
        return Candidates((replace(gate, rounds=(*gate.rounds[:-1], checking.verified(gate.round, result))),))

    steps.advance(context, flow_id, Trigger.STEP_ENDED, change)
    context.tell_user()


def _result_of(verify: Callable[[], object]) -> CheckResult:
    try:
        said = verify()
    except Exception as error:
        return CheckResult(checking.VERIFIER, False, storable(one_line(f"it raised {error!r}", 1000)), broken=True)
    return CheckResult(checking.VERIFIER, _passes(said), storable(one_line(repr(said), 2000)))


def _passes(said: object) -> bool:
    """Only a plain yes passes: True, or a report that says so and lists no failed check."""
    if not isinstance(said, dict):
        return said is True
    claims = [said[key] in words for key, words in (("status", ("passed", "healthy")), ("ok", (True,))) if key in said]
    checks = said.get("checks") or []
    none_failed = isinstance(checks, list) and all(isinstance(each, dict) and each.get("ok") for each in checks)
    return bool(claims) and all(claims) and none_failed
