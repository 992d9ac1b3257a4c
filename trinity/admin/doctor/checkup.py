"""Running the doctor, and its checks of the bus, the config, the agents and the routes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from trinity.admin import health
from trinity.admin.doctor import scan
from trinity.admin.doctor.check import DoctorCheck, DoctorReport, Level
from trinity.agents import routes, stock, targets
from trinity.agents.provider import ObstacleKind, Provider, Source
from trinity.agents.registry import Registry
from trinity.agents.router import Router
from trinity.bus.store import Bus
from trinity.config import paths
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import TrinityError
from trinity.runner import liveness, processes


@dataclass(frozen=True)
class DoctorOptions:
    scan_root: str | None = None
    runtime_root: str | None = None
    retired_ports: tuple[int, ...] = ()
    live: bool = False
    onboarding: bool = False


def run(context: Context, options: DoctorOptions) -> DoctorReport:
    bus_check = "postgres_bus" if paths.is_url(context.db) else "sqlite_bus"
    checks = [DoctorCheck("python_version", True, sys.version.split()[0])]
    checks += _guarded(bus_check, lambda: _bus(context, bus_check))
    checks += _process_list()
    checks += _guarded("config", lambda: [_config(context.registry)])
    checks += _guarded("routes", lambda: [_routing(context.registry, context.routes)])
    checks += _guarded("agents", lambda: [_agents(context.registry)])
    if options.onboarding:
        checks += _guarded("agent_clis", lambda: [_any_real_agent(context.registry)])
    if options.live:
        checks += _guarded("live", lambda: _live(context))
    if options.scan_root:
        checks.append(scan.public_tree(paths.absolute(options.scan_root)))
    if options.runtime_root:
        checks += scan.runtime_folder(paths.absolute(options.runtime_root))
    checks += map(scan.retired_port, options.retired_ports)
    return DoctorReport(tuple(checks), options.onboarding)


def _guarded(name: str, checks: Callable[[], Iterable[DoctorCheck]]) -> list[DoctorCheck]:
    """What stops any other command is, for the doctor, one failed check among the rest."""
    try:
        return list(checks())
    except TrinityError as error:
        hint = "Mend what this names, then run the doctor again."
        return [DoctorCheck(name, False, str(error), hint, private=error.private)]


def _bus(context: Context, name: str) -> Iterator[DoctorCheck]:
    yield from _database(context.bus, name)
    if left := reconcile(context):
        hint = "Run `trinity tasks` with the build, and as the user, that began it."
        yield DoctorCheck("unfinished_work", False, tuple(map(str, left.values())), hint)
    workers = tuple(
        f"{each.agent} (pid {each.pid}{f' on {each.host}' if each.host else ''})"
        + ("" if each.taking else ", taking no tasks")
        for each in liveness.live_workers(context.bus)
    )
    yield DoctorCheck("workers", True, workers or "none is running", level=Level.OPTIONAL)


def _live(context: Context) -> Iterator[DoctorCheck]:
    hints = {"auth": "Log in to its CLI, or check its key.", "quota": "Wait, or raise its quota."}
    for report in health.probe(context):
        if not report.provider.obstacle:
            ok = report.health is health.Health.VERIFIED
            hint = hints.get(report.cause or "", "Run its CLI by hand to see what is wrong.")
            detail = "answered" if ok else f"{report.cause}: {report.detail}"
            yield DoctorCheck(f"live:{report.provider.name}", ok, detail, hint, Level.OPTIONAL)


def _database(opened: Bus, name: str) -> Iterator[DoctorCheck]:
    damage = opened.damage()
    hint = "Have the database's owner grant it." if opened.shared else "Restore it from a backup, or move it away."
    yield DoctorCheck(name, not damage, damage or opened.location, hint)
    if damage:
        return
    # This reads every evidence column, so a schema without one has raised by now.
    bad = tuple(opened.tasks.inconsistent_acceptances(20))
    yield DoctorCheck("acceptance_schema", True, "has the evidence columns")
    hint = "The evidence on these tasks contradicts itself. Do not rely on their acceptance; run them again."
    yield DoctorCheck("acceptance_consistency", not bad, bad or "ok", hint)


def _process_list() -> Iterator[DoctorCheck]:
    """Work runs even where processes cannot be listed, so this check never fails."""
    if not processes.visible():
        limit = "only an agent's process group is ended with it"
        detail = f"{processes.PS} is refused here or lists too little, so {limit}"
        yield DoctorCheck("processes", True, detail, level=Level.OPTIONAL)


def _config(registry: Registry) -> DoctorCheck:
    problems = tuple(targets.problems(registry))
    return DoctorCheck("config", not problems, problems or "ok", "Mend these names in trinity.json.")


def _agents(registry: Registry) -> DoctorCheck:
    required = {name for preset in registry.config.presets.values() for name in preset.required}
    providers = registry.all()
    broken = [(each.name, each.obstacle) for each in providers if each.obstacle and _matters(each, required)]
    faults = [f"{name}: {obstacle.message}" for name, obstacle in broken]
    unknown = [name for name in sorted(required) if not registry.find(name)]
    faults += [f"{name}: a preset requires it, and no provider has that name" for name in unknown]
    usable = ", ".join(each.name for each in providers if not each.obstacle)
    private = " ".join(f"{name}: {obstacle.private}" for name, obstacle in broken if obstacle.private)
    hint = "Take the step that each line names, or remove that agent from the config."
    return DoctorCheck("agents", not faults, tuple(faults) or f"usable: {usable}", hint, private=private)


def _matters(provider: Provider, required: set[str]) -> bool:
    """A CLI that is only not installed is no fault, unless something depends on it."""
    assert provider.obstacle
    if provider.name in required or provider.source is Source.AGENTS_FILE:
        return True
    not_installed = provider.obstacle.kind in (ObstacleKind.EXECUTABLE, ObstacleKind.KEY)
    return provider.source is not Source.STOCK and not not_installed


def _routing(registry: Registry, path: str | None) -> DoctorCheck:
    table = routes.load(path)
    router = Router(table, registry.routable())
    faults = []
    for kind, rule in table.rules.items() if table.own_rules else ():
        if rule.agent is None:
            try:
                router.route("", kind)
            except TrinityError as error:
                faults.append(str(error))
        elif rule.agent != routes.OPPOSITE and not registry.find(rule.agent):
            faults.append(f"routes.{kind} names the unknown agent {rule.agent}")
    for author, reviewer in table.opposites.items() if table.own_opposites else ():
        unknown = [name for name in (author, reviewer) if not registry.find(name)]
        faults += [f"opposites.{author} names the unknown agent {name}" for name in unknown]
        faults += [f"opposites.{author} is its own opposite"] if author == reviewer else []
    hint = f"Mend {path}, or add the agents."
    return DoctorCheck("routes", not faults, tuple(faults) or f"{len(table.rules)} routes", hint)


def _any_real_agent(registry: Registry) -> DoctorCheck:
    real = tuple(each.name for each in registry.usable() if each.name != stock.MOCK)
    hint = "Install an agent CLI, such as claude or codex."
    return DoctorCheck("agent_clis", bool(real), real or "none is usable", hint, Level.OPTIONAL)
