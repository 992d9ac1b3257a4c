"""Reading from the config what `--on-quota` is going to need, before the task starts."""

from __future__ import annotations

from trinity.agents.clis.contract import Allows
from trinity.agents.environment import with_variables
from trinity.agents.provider import Provider
from trinity.agents.registry import Registry
from trinity.bus.store import Bus
from trinity.engine import budgets, defaults
from trinity.errors import TrinityError
from trinity.model import Access, Task
from trinity.runner.quota import WAIT, QuotaPlan, Successor


def plan(bus: Bus, task: Task, registry: Registry, first: Provider | None) -> QuotaPlan:
    """`first` is the agent that begins the task."""
    if not task.terms.on_quota or task.terms.on_quota == WAIT:
        return QuotaPlan(registry.config.quota_cooldown)
    try:
        provider = (registry.elsewhere() if task.step.flow_id else registry).require(task.terms.on_quota)
        return QuotaPlan(successor=_successor(bus, task, with_variables(provider, _added(registry, first))))
    except TrinityError as error:
        return QuotaPlan(obstacle=str(error))


def _added(registry: Registry, first: Provider | None) -> dict[str, str]:
    """The variables that the first agent got for its worktree. Those of its own config stay its own."""
    configured = first and registry.find(first.name)
    if not (first and configured):
        return {}
    return {name: value for name, value in first.env.items() if name not in configured.env}


def _successor(bus: Bus, task: Task, provider: Provider) -> Successor:
    """It has its own model and effort, and no more rights than the first agent had."""
    terms = defaults.at_most(task, provider.access or Access.FULL, task.terms.allow).terms
    terms = terms._replace(
        cli=provider.shown or None,
        model=provider.named_model or provider.model,
        effort=provider.effort,
        allow=() if provider.allows is Allows.NOTHING else terms.allow,
        on_quota=None,
    )
    if refusal := provider.refusal(terms.access or Access.EDIT) or provider.cannot_honour(terms):
        raise TrinityError(refusal)
    budgets.check_all(bus, terms, provider)
    return Successor(provider, terms)
