"""A check that is a Python function of the caller's, and so has to run in the caller's process."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from trinity.bus.store import Bus
from trinity.flows import tasks
from trinity.flows.durable import engine
from trinity.flows.durable.scene import State
from trinity.flows.gate import outcome, verifying
from trinity.flows.gate.contest import Contest
from trinity.flows.gate.rounds import Finding
from trinity.flows.settle import settled
from trinity.runner.lease import extended
from trinity.text import one_line, storable


def attend(bus: Bus, task_id: str, verify: Callable[[], object]) -> None:
    """Wait for a gate to end, and call `verify` whenever one of its rounds gets that far."""
    while not settled(bus, task_id):
        found = outcome.gate_of(bus, task_id)
        if found and found.gate.round.awaits_verifier:
            with extended(bus, task_id):
                _answer(bus, found.flow.id, _finding(verify))
        else:
            tasks.wait(bus, [task_id], 0.05)


def _answer(bus: Bus, flow_id: str, finding: Finding) -> None:
    def change(state: State) -> State:
        assert isinstance(state, Contest)
        (gate,) = state.gates
        return Contest((replace(gate, rounds=(*gate.rounds[:-1], verifying.verified(gate.round, finding))),))

    engine.advance(bus, flow_id, engine.Cue.STEP_ENDED, change)


def _finding(verify: Callable[[], object]) -> Finding:
    try:
        said = verify()
    except Exception as error:
        return Finding(verifying.VERIFIER, False, storable(one_line(f"it raised {error!r}", 1000)), broken=True)
    return Finding(verifying.VERIFIER, _passes(said), storable(one_line(repr(said), 2000)))


def _passes(said: object) -> bool:
    """Only a plain yes: True, or a report that says so and lists no failed check."""
    if not isinstance(said, dict):
        return said is True
    claims = [said[key] in words for key, words in (("status", ("passed", "healthy")), ("ok", (True,))) if key in said]
    checks = said.get("checks") or []
    return (
        bool(claims)
        and all(claims)
        and isinstance(checks, list)
        and all(isinstance(each, dict) and each.get("ok") for each in checks)
    )
