"""What each agent has run and consumed, as its CLI reported it."""

from __future__ import annotations

import statistics
from collections.abc import Iterable

from trinity.bus.history import Spend
from trinity.bus.store import Bus
from trinity.flows.settle import reconcile
from trinity.model import CHECK, Status, ago, identity, moment
from trinity.records import NamedTuple


class Totals(NamedTuple):
    """A sum is of the runs that reported it, and None if none did."""

    agent: str
    runs: int
    failures: int
    median_seconds: float
    input_tokens: int | None
    output_tokens: int | None
    runs_with_tokens: int
    cost_usd: float | None
    runs_with_cost: int


def totals(bus: Bus, seconds: float) -> list[Totals]:
    reconcile(bus)
    by_agent: dict[str, list[Spend]] = {}
    for run in bus.history.runs_since(ago(seconds)):
        if run.agent != CHECK:
            by_agent.setdefault(identity(run.agent), []).append(run)
    return [_of(agent, runs) for agent, runs in sorted(by_agent.items())]


def _of(agent: str, runs: list[Spend]) -> Totals:
    sent, received = (_known(run.usage[part] for run in runs) for part in (0, 1))
    costs = _known(run.usage.cost_usd for run in runs)
    times = [(moment(run.finished_at) - moment(run.started_at)).total_seconds() for run in runs]
    return Totals(
        agent=agent,
        runs=len(runs),
        failures=sum(run.status is Status.FAILED for run in runs),
        median_seconds=round(statistics.median(times), 1),
        input_tokens=int(sum(sent)) if sent else None,
        output_tokens=int(sum(received)) if received else None,
        runs_with_tokens=len(sent),
        cost_usd=round(sum(costs), 6) if costs else None,
        runs_with_cost=len(costs),
    )


def _known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]
