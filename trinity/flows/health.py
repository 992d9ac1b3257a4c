"""Whether providers work: from their last runs, or by asking each of them a question."""

from __future__ import annotations

from enum import Enum

from trinity import limits, paths
from trinity.agents import stock
from trinity.agents.provider import Provider, Source
from trinity.doctor.providers import notes
from trinity.flows import launch, tasks
from trinity.flows.context import Context
from trinity.model import Access, Failure, Status, Task, age, new_id
from trinity.records import NamedTuple

PROBE = "Reply with exactly one word: OK"
PROBE_TYPE = "probe"
# A cold start of several Node CLIs at once, and then a model that thinks first.
PROBE_SECONDS = 90
RECENT_SECONDS = 24 * 3600


class Health(str, Enum):
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    FAILED = "failed"
    SKIPPED = "skipped"  # a stock provider that is not set up, which is no fault


class Report(NamedTuple):
    provider: Provider
    health: Health
    cause: str | None = None
    detail: str = ""


def remembered(context: Context) -> list[Report]:
    """The providers that are usable or were declared, as their last runs left them."""
    reports = []
    for provider in context.registry.all():
        last = None if provider.obstacle else context.bus.tasks.last_run(provider.name)
        reports.append(_report(provider, last if last and age(last.created_at) < RECENT_SECONDS else None))
    return [report for report in reports if report.health is not Health.SKIPPED]


def probe(context: Context, timeout: float | None = None) -> list[Report]:
    """Run every usable provider at once, outside the cap: a probe must not queue behind real work."""
    providers = context.registry.all()
    cwd = paths.allowed_cwd(context.project)
    runs = [
        launch.Run(_probe(each, cwd, timeout), each)
        for each in providers
        if not (each.obstacle or each.refusal(Access.READ))
    ]
    ended: dict[str, Task] = {}
    for first in range(0, len(runs), limits.TASKS_PER_CALL):
        started = launch.start(context, runs[first : first + limits.TASKS_PER_CALL])
        ended.update((task.target_agent, task) for task in tasks.wait(context.bus, [task.id for task in started]))
    return [_report(provider, ended.get(provider.name)) for provider in providers]


def _probe(provider: Provider, cwd: str, timeout: float | None) -> Task:
    seconds = timeout or min(PROBE_SECONDS, provider.timeout or PROBE_SECONDS)
    return Task(new_id(), "doctor", provider.name, PROBE_TYPE, PROBE, cwd, access=Access.READ, timeout=seconds)


def _report(provider: Provider, last: Task | None) -> Report:
    if provider.obstacle:
        health = Health.SKIPPED if provider.source is Source.STOCK else Health.FAILED
        return Report(provider, health, provider.obstacle.lack.value, provider.obstacle.whole)
    detail = "" if provider.name == stock.MOCK else "; ".join(notes(provider))
    if last and last.status is Status.COMPLETED:
        return Report(provider, Health.VERIFIED, None, detail)
    # An ordinary task may time out or fail with a provider that is sound.
    telling = (Failure.AUTH, Failure.QUOTA, Failure.LAUNCH)
    if last and last.failure and (last.task_type == PROBE_TYPE or last.failure in telling):
        return Report(provider, Health.FAILED, last.failure.value, "; ".join(filter(None, (last.error, detail))))
    return Report(provider, Health.UNVERIFIED, None, detail)
