"""Whether providers work: from their last runs, or by asking each of them a question."""

from __future__ import annotations

import os
from enum import Enum
from typing import NamedTuple

from trinity import limits
from trinity.agents import invocation, stock
from trinity.agents.provider import Provider, Source
from trinity.config import paths
from trinity.engine import launch, tasks
from trinity.engine.context import Context
from trinity.model import Access, Failure, Status, Task, Terms, age, new_id

PROBE = "Reply with exactly one word: OK"
PROBE_TYPE = "probe"
# Enough for a cold start of several Node CLIs at once, and then for a model that thinks first.
PROBE_SECONDS = 90
RECENT_SECONDS = 24 * 3600
SHORT_TIMEOUT = 60


class Health(str, Enum):
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    FAILED = "failed"
    SKIPPED = "skipped"  # a stock provider that is not set up, which is no fault


class ProviderHealth(NamedTuple):
    provider: Provider
    health: Health
    cause: str | None = None
    detail: str = ""


def from_last_runs(context: Context) -> list[ProviderHealth]:
    """The providers that are usable or were declared, as their last runs left them."""
    reports = []
    for provider in context.registry.all():
        last = None if provider.obstacle else context.bus.tasks.last_run(provider.name)
        reports.append(_report(provider, last if last and age(last.times.created_at) < RECENT_SECONDS else None))
    return [report for report in reports if report.health is not Health.SKIPPED]


def probe(context: Context, timeout: float | None = None) -> list[ProviderHealth]:
    """Run every usable provider at once, outside the cap: a probe must not queue behind real work."""
    providers = context.registry.all()
    cwd = paths.allowed_cwd(context.project)
    usable = [each for each in providers if not (each.obstacle or each.refusal(Access.READ))]
    runs = [launch.Run(_probe(each, cwd, timeout), each) for each in usable]
    ended: dict[str, Task] = {}
    for first in range(0, len(runs), limits.TASKS_PER_CALL):
        started = launch.start(context, runs[first : first + limits.TASKS_PER_CALL])
        ended.update((task.target_agent, task) for task in tasks.wait(context, [task.id for task in started]))
    return [_report(provider, ended.get(provider.name)) for provider in providers]


def _probe(provider: Provider, cwd: str, timeout: float | None) -> Task:
    seconds = timeout or min(PROBE_SECONDS, provider.timeout or PROBE_SECONDS)
    return Task(new_id(), "doctor", provider.name, PROBE_TYPE, PROBE, cwd, terms=Terms(Access.READ, seconds))


def _report(provider: Provider, last: Task | None) -> ProviderHealth:
    if provider.obstacle:
        health = Health.SKIPPED if provider.source is Source.STOCK else Health.FAILED
        return ProviderHealth(provider, health, provider.obstacle.kind.value, provider.obstacle.whole)
    detail = "" if provider.name == stock.MOCK else "; ".join(notes(provider))
    if last and last.status is Status.COMPLETED:
        return ProviderHealth(provider, Health.VERIFIED, None, detail)
    # An ordinary task may time out or fail with a provider that is sound.
    telling = (Failure.AUTH, Failure.QUOTA, Failure.LAUNCH)
    if last and last.run.failure and (last.task_type == PROBE_TYPE or last.run.failure in telling):
        detail = "; ".join(filter(None, (last.run.error, detail)))
        return ProviderHealth(provider, Health.FAILED, last.run.failure.value, detail)
    return ProviderHealth(provider, Health.UNVERIFIED, None, detail)


def notes(provider: Provider) -> list[str]:
    """What is worth knowing about a usable provider. Names of variables only, never their values."""
    found = [f"endpoint {host}" for host in invocation.endpoint_hosts(provider, os.environ)]
    if stripped := [name for name in invocation.denied_variables(provider, os.environ) if name not in provider.env]:
        found.append(f"runs without {', '.join(stripped)}")
    if provider.refusal(Access.EDIT):
        found.append("runs only with full access")
    if provider.timeout and provider.timeout < SHORT_TIMEOUT:
        found.append(f"its timeout of {provider.timeout:g}s is too short for most work")
    return found
