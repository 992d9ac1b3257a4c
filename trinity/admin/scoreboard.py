"""How each agent and model has done: as the author of gated work, and as a reviewer."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from trinity.agents.provider import agent_of
from trinity.bus.store import Bus
from trinity.errors import StateError
from trinity.flows import stored
from trinity.flows.gate import report
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import NO_AGENT
from trinity.flows.panel import dismissals
from trinity.model import Task, Usage

_Who = tuple[str, str]  # an agent, and its model or ""


class ModelScore(NamedTuple):
    agent: str
    model: str | None  # None is its CLI's default
    gates: int
    accepted_at_once: int
    accepted_after_fixes: int
    not_accepted: int
    cost_per_accepted_usd: float | None  # of its own turns, over the accepted changes whose cost is known
    accepted_with_cost: int
    findings: int
    findings_fixed: int
    findings_dismissed: int


class _Authored(NamedTuple):
    accepted: bool
    fixes: int
    cost_usd: float | None


def since(bus: Bus, stamp: str) -> list[ModelScore]:
    gates, findings = defaultdict[_Who, list[_Authored]](list), defaultdict[_Who, Counter[str]](Counter)
    for flow_id in bus.flows.with_gates_since(stamp):
        with suppress(StateError):
            for gate in report.gates_in(stored.state_of(bus.flows.get(flow_id))):
                for who, authored in _authors(bus, gate):
                    gates[who].append(authored)
    for raised in dismissals.history():
        if raised.raised_at >= stamp:
            findings[agent_of(raised.raiser.agent), raised.raiser.model or ""][raised.outcome] += 1
    return [_score(who, gates[who], findings[who]) for who in sorted({*gates, *findings})]


def _authors(bus: Bus, gate: Gate) -> Iterator[tuple[_Who, _Authored]]:
    """Only the author of the last turn has the work accepted. A turn that never started does not count."""
    turns = _turns(bus, gate)
    ran = [(each, (agent_of(each.target_agent), each.terms.model or "")) for each in turns if each.times.started_at]
    for who in {who for _, who in ran}:
        spent = Usage.total([turn.run.usage or Usage() for turn, theirs in ran if theirs == who])
        yield who, _Authored(bool(gate.accepted_at) and who == ran[-1][1], gate.fixes, spent.cost_usd)


def _turns(bus: Bus, gate: Gate) -> list[Task]:
    """Of a change that existed, only an instance's has a known author. Its last turn stands for it, with no cost."""
    ids = dict.fromkeys(each.task_id for each in gate.rounds)
    turns = [bus.tasks.peek(each) for each in ids if bus.tasks.exists(each)]
    if not turns or turns[0].target_agent != NO_AGENT:
        return turns
    earlier = map(bus.tasks.peek, reversed(bus.instances.in_folder(gate.workspace.cwd, "")))
    last = next((each for each in earlier if each.times.created_at < turns[0].times.created_at), None)
    return [last._replace(run=last.run._replace(usage=None)), *turns[1:]] if last else []


def _score(who: _Who, gates: Sequence[_Authored], findings: Counter[str]) -> ModelScore:
    accepted = [each for each in gates if each.accepted]
    costs = [each.cost_usd for each in accepted if each.cost_usd is not None]
    return ModelScore(
        agent=who[0],
        model=who[1] or None,
        gates=len(gates),
        accepted_at_once=sum(not each.fixes for each in accepted),
        accepted_after_fixes=sum(bool(each.fixes) for each in accepted),
        not_accepted=len(gates) - len(accepted),
        cost_per_accepted_usd=round(sum(costs) / len(costs), 6) if costs else None,
        accepted_with_cost=len(costs),
        findings=sum(findings.values()),
        findings_fixed=findings["fixed"],
        findings_dismissed=findings["dismissed"],
    )
