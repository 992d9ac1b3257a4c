"""Checks of the bus, the config, the agents and the routes."""

from __future__ import annotations

from collections.abc import Iterator

from trinity.admin.doctor.check import DoctorCheck, Level
from trinity.agents import routes, stock, targets
from trinity.agents.provider import ObstacleKind, Provider, Source
from trinity.agents.registry import Registry
from trinity.agents.router import Router
from trinity.bus.store import Bus
from trinity.config import paths
from trinity.errors import TrinityError
from trinity.runner import processes


def bus_check(named: str) -> str:
    return "postgres_bus" if paths.is_url(named) else "sqlite_bus"


def bus(opened: Bus) -> Iterator[DoctorCheck]:
    damage = opened.damage()
    hint = "Have the database's owner grant it." if opened.shared else "Restore it from a backup, or move it away."
    yield DoctorCheck(bus_check(opened.location), not damage, damage or opened.location, hint)
    if damage:
        return
    # This reads every evidence column, so a schema without one has raised by now.
    bad = tuple(opened.tasks.inconsistent_acceptances(20))
    yield DoctorCheck("acceptance_schema", True, "has the evidence columns")
    hint = "The evidence on these tasks contradicts itself. Do not rely on their acceptance; run them again."
    yield DoctorCheck("acceptance_consistency", not bad, bad or "ok", hint)


def process_list() -> Iterator[DoctorCheck]:
    """Work runs without one, so this only informs."""
    if not processes.visible():
        detail = (
            f"{processes.PS} is refused here or lists too little, so only an agent's process group is ended with it"
        )
        yield DoctorCheck("processes", True, detail, level=Level.OPTIONAL)


def config(registry: Registry) -> DoctorCheck:
    problems = tuple(targets.problems(registry))
    return DoctorCheck("config", not problems, problems or "ok", "Mend these names in trinity.json.")


def agents(registry: Registry) -> DoctorCheck:
    required = {name for preset in registry.config.presets.values() for name in preset.required}
    providers = registry.all()
    broken = [(each.name, each.obstacle) for each in providers if each.obstacle and _matters(each, required)]
    faults = [f"{name}: {obstacle.message}" for name, obstacle in broken]
    faults += [
        f"{name}: a preset requires it, and no provider has that name"
        for name in sorted(required)
        if not registry.find(name)
    ]
    usable = ", ".join(each.name for each in providers if not each.obstacle)
    private = " ".join(f"{name}: {obstacle.private}" for name, obstacle in broken if obstacle.private)
    hint = "Take the step that each line names, or remove that agent from the config."
    return DoctorCheck("agents", not faults, tuple(faults) or f"usable: {usable}", hint, private=private)


def _matters(provider: Provider, required: set[str]) -> bool:
    """A CLI that is only not installed is no fault, unless something depends on it."""
    assert provider.obstacle
    if provider.name in required or provider.source is Source.AGENTS_FILE:
        return True
    return provider.source is not Source.STOCK and provider.obstacle.lack not in (
        ObstacleKind.EXECUTABLE,
        ObstacleKind.KEY,
    )


def routing(registry: Registry, path: str | None) -> DoctorCheck:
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
        faults += [
            f"opposites.{author} names the unknown agent {name}"
            for name in (author, reviewer)
            if not registry.find(name)
        ]
        faults += [f"opposites.{author} is its own opposite"] if author == reviewer else []
    return DoctorCheck(
        "routes",
        not faults,
        tuple(faults) or f"{len(table.rules)} routes",
        f"Mend {path}, or add the agents.",
    )


def any_real_agent(registry: Registry) -> DoctorCheck:
    real = tuple(each.name for each in registry.usable() if each.name != stock.MOCK)
    hint = "Install an agent CLI, such as claude or codex."
    return DoctorCheck("agent_clis", bool(real), real or "none is usable", hint, Level.OPTIONAL)
