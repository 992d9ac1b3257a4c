"""What each agent has run and consumed, as its CLI reported it."""

from __future__ import annotations

import statistics
from typing import NamedTuple

from trinity.bus.history import RunUsage
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.model import CHECK, Status, Usage, ago, identity, moment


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


def totals(context: Context, seconds: float) -> list[Totals]:
    reconcile(context)
    by_agent: dict[str, list[RunUsage]] = {}
    for run in context.bus.history.runs_since(ago(seconds)):
        if run.agent != CHECK:
            by_agent.setdefault(identity(run.agent), []).append(run)
    return [_of(agent, runs) for agent, runs in sorted(by_agent.items())]


def _of(agent: str, runs: list[RunUsage]) -> Totals:
    total = Usage.total([run.usage for run in runs], of_known=True)
    times = [(moment(run.finished_at) - moment(run.started_at)).total_seconds() - run.waited for run in runs]
    return Totals(
        agent=agent,
        runs=len(runs),
        failures=sum(run.status is Status.FAILED for run in runs),
        median_seconds=round(statistics.median(times), 1),
        input_tokens=total.input_tokens,
        output_tokens=total.output_tokens,
        runs_with_tokens=sum(run.usage.input_tokens is not None for run in runs),
        cost_usd=None if total.cost_usd is None else round(total.cost_usd, 6),
        runs_with_cost=sum(run.usage.cost_usd is not None for run in runs),
    )
