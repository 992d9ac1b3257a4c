"""The doctor's round."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from trinity.admin import health
from trinity.admin.doctor import runtime, scan, setup
from trinity.admin.doctor.check import DoctorCheck, DoctorReport, Level
from trinity.config import paths
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import TrinityError
from trinity.runner import liveness


@dataclass(frozen=True)
class DoctorOptions:
    scan_root: str | None = None
    runtime_root: str | None = None
    retired_ports: tuple[int, ...] = ()
    live: bool = False
    onboarding: bool = False


def run(context: Context, extras: DoctorOptions) -> DoctorReport:
    checks = [DoctorCheck("python_version", True, sys.version.split()[0])]
    checks += _guarded(setup.bus_check(context.db), lambda: _bus(context))
    checks += setup.process_list()
    checks += _guarded("config", lambda: [setup.config(context.registry)])
    checks += _guarded("routes", lambda: [setup.routing(context.registry, context.routes)])
    checks += _guarded("agents", lambda: [setup.agents(context.registry)])
    if extras.onboarding:
        checks += _guarded("agent_clis", lambda: [setup.any_real_agent(context.registry)])
    if extras.live:
        checks += _guarded("live", lambda: _live(context))
    if extras.scan_root:
        checks.append(scan.check(paths.absolute(extras.scan_root)))
    if extras.runtime_root:
        checks += runtime.folder(paths.absolute(extras.runtime_root))
    checks += map(runtime.retired_port, extras.retired_ports)
    return DoctorReport(tuple(checks), extras.onboarding)


def _guarded(name: str, checks: Callable[[], Iterable[DoctorCheck]]) -> list[DoctorCheck]:
    """What stops any other command is, for the doctor, one failed check among the rest."""
    try:
        return list(checks())
    except TrinityError as error:
        return [
            DoctorCheck(
                name,
                False,
                str(error),
                "Mend what this names, then run the doctor again.",
                private=error.private,
            )
        ]


def _bus(context: Context) -> Iterator[DoctorCheck]:
    yield from setup.bus(context.bus)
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
            yield DoctorCheck(
                f"live:{report.provider.name}",
                ok,
                "answered" if ok else f"{report.cause}: {report.detail}",
                hint,
                Level.OPTIONAL,
            )
