"""What is left of a task's budget.

A budget that an agent gives to its children has the id `PARENT/OWN`, so what they spend counts towards both.
"""

from __future__ import annotations

from trinity.bus.store import Bus
from trinity.hints import NamedTuple
from trinity.model import Budget, Failure, RunResult, Task, Terms, Usage
from trinity.text import dollars

SEPARATOR = "/"


class Balance(NamedTuple):
    budget: Budget
    spent: float  # in the budget's unit

    @property
    def left(self) -> float:
        return round((self.budget.usd or self.budget.tokens or 0) - self.spent, 8)

    def words(self, amount: float) -> str:
        return dollars(amount) if self.budget.usd else f"{amount:,.0f} tokens"


def within(budget_id: str | None, outer: str) -> bool:
    return f"{budget_id}{SEPARATOR}".startswith(outer + SEPARATOR)


def amount(budget: Budget, usage: Usage | None) -> float | None:
    """`usage` in the budget's unit, if that is known."""
    if usage is None or budget.usd:
        return usage.cost_usd if usage else None
    counts = [each for each in (usage.input_tokens, usage.output_tokens) if each is not None]
    return sum(counts) if counts else None


def balances(bus: Bus, terms: Terms) -> list[Balance]:
    """That of the budget in `terms`, and of each budget that it is a part of."""
    if not (terms.budget and terms.budget_id):
        return []
    rows = bus.tasks.spenders(terms.budget_id.partition(SEPARATOR)[0])
    budgets = {row.budget_id: row.budget for row in rows if within(terms.budget_id, row.budget_id)}
    return [
        Balance(budget, sum(amount(budget, row.usage) or 0 for row in rows if within(row.budget_id, budget_id)))
        for budget_id, budget in {**budgets, terms.budget_id: terms.budget}.items()
    ]


def exhausted(bus: Bus, terms: Terms) -> str | None:
    """A clause that says so, if nothing is left."""
    for each in balances(bus, terms):
        if each.left <= 0:
            return f"the budget of {each.words(each.spent + each.left)} is spent ({each.words(each.spent)} used)"
    return None


def dollars_left(bus: Bus, terms: Terms) -> float | None:
    return min((each.left for each in balances(bus, terms) if each.budget.usd), default=None)


def share(bus: Bus, task: Task) -> float | None:
    """The dollars that a turn may spend before it has to report: what is left, split among the runs that overlap.

    A task above this one does not count, since it has had its share and mostly waits.
    """
    left = dollars_left(bus, task.terms)
    if left is None:
        return None
    call = (task.terms.budget_id or "").partition(SEPARATOR)[0]
    others = (each for each in bus.tasks.supervised(everywhere=True) if each.id != task.id)
    beside = (each for each in others if each.origin.spawned_by == task.origin.spawned_by)
    return left / (1 + sum(within(each.terms.budget_id, call) for each in beside))


def used_up_share(bus: Bus, task: Task, before: Usage | None, result: RunResult) -> bool:
    """Whether a turn stopped at its `share`, and the budget has more. One that reported no cost would never end."""
    costs = [(usage and usage.cost_usd) or 0 for usage in (before, result.usage)]
    if result.failure is not Failure.BUDGET or costs[1] <= costs[0] or not result.usage:
        return False
    bus.tasks.report_usage(task.id, result.usage)
    return dollars_left(bus, task.terms) is not None and not exhausted(bus, task.terms)
