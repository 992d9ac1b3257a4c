"""Which budget each new task spends from. `runner/spending.py` holds it to that."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from trinity.agents.provider import Provider
from trinity.bus.store import Bus
from trinity.errors import TrinityError
from trinity.model import CHECK, Budget, Flow, Task, Terms, new_id
from trinity.runner import lineage, spending
from trinity.runner.lineage import Caller


def shared_out(bus: Bus, tasks: Sequence[Task], caller: Caller | None, flow: Flow | None) -> list[Task]:
    """The tasks of one call, or of a later step of `flow`. Those get the flow's budget, whatever their terms say."""
    if not tasks:
        return []
    outer, fresh = _of_caller(bus, caller), new_id()
    flows = of_flow(bus, flow.id) if flow else Terms()
    if not flow and (spent := spending.exhausted(bus, outer)):
        raise TrinityError(f"Refused: {spent}. Stop here, and say what is left to do.")

    def budget_of(task: Task) -> Terms:
        if task.target_agent == CHECK:
            return Terms()
        if flows.budget or not task.terms.budget:
            return flows if flows.budget else outer
        return _part_of(bus, outer, task.terms._replace(budget_id=task.terms.budget_id or fresh), refuses=not flow)

    found = map(budget_of, tasks)
    return [task.with_terms(budget=terms.budget, budget_id=terms.budget_id) for task, terms in zip(tasks, found)]


def of_flow(bus: Bus, flow_id: str) -> Terms:
    """Terms whose budget is the one that the flow's next step spends from."""
    given = (each.terms for each in bus.tasks.of_flow(flow_id) if each.terms.budget)
    return bus.tasks.renewed_budget(flow_id) or next(given, Terms())


def renew(bus: Bus, task_id: str, budget: Budget) -> None:
    """Give the task's flow a new budget, for its further steps."""
    outer = _of_caller(bus, lineage.caller())
    terms = _part_of(bus, outer, Terms(budget=budget, budget_id=new_id()), refuses=True)
    bus.tasks.renew_budget(task_id, budget, terms.budget_id or "")


def _part_of(bus: Bus, outer: Terms, own: Terms, refuses: bool) -> Terms:
    """`own`, as a part of the calling task's budget if that has one."""
    if not outer.budget_id or spending.within(own.budget_id, outer.budget_id):
        return own
    if refuses:
        _check_fits(bus, own, outer)
    return own._replace(budget_id=f"{outer.budget_id}{spending.SEPARATOR}{own.budget_id}")


def _of_caller(bus: Bus, caller: Caller | None) -> Terms:
    if caller and caller.task_id and bus.tasks.exists(caller.task_id):
        return bus.tasks.peek(caller.task_id).terms
    if caller and caller.has_budget:
        raise TrinityError(
            "Refused: the calling task has a budget, and is on another bus, so this work would not count towards it. "
            "Do the work here."
        )
    return Terms()


def _check_fits(bus: Bus, own: Terms, outer: Terms) -> None:
    assert own.budget
    for each in spending.balances(bus, outer):
        asked = own.budget.usd if each.budget.usd else own.budget.tokens
        if asked and asked > each.left:
            raise TrinityError(
                f"Refused: the calling task has only {each.words(each.left)} of its budget left. "
                "Give less, or leave out --budget to share what is left."
            )


def check(terms: Terms, providers: Iterable[Provider | None]) -> None:
    """Refuse a budget in a unit that one of these agents does not report."""
    for provider in providers:
        if provider and not provider.obstacle and (refusal := provider.cannot_honour(Terms(budget=terms.budget))):
            raise TrinityError(refusal)


def check_all(bus: Bus, terms: Terms, provider: Provider | None) -> None:
    """`check` the budget in `terms`, and each that it is a part of."""
    for each in spending.balances(bus, terms):
        check(Terms(budget=each.budget), [provider])
