"""zc's subcommands for instances and providers: status, heartbeat, clear and doctor."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence

from trinity import errors
from trinity.admin import health
from trinity.admin.health import Health, ProviderHealth
from trinity.agents import stock, targets
from trinity.cli.output import print_json, print_table, print_text
from trinity.cli.results import state
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.task_json import task_json
from trinity.errors import TrinityError
from trinity.model import LONG_TEXTS, Status, local_time
from trinity.text import duration, one_line, size
from trinity.zc import instances
from trinity.zc.instances import Heartbeat

ENDED_SHOWN = 20
STARTING_SECONDS = 5
STALLED_SECONDS = 60
_COLUMNS = ("Instance", "State", "Elapsed", "Δbytes", "Task")
_NO_PROVIDERS = "No providers registered. Install an agent CLI, or run `trinity providers add NAME --cli CMD`."


def status(context: Context, _: Sequence[str], args: Namespace) -> int:
    known = instances.current(context)
    older = {task.id for task in [task for task in known if task.status.final][:-ENDED_SHOWN]}
    beats = instances.heartbeats(context, [task for task in known if task.id not in older])
    reports, problems = health.from_last_runs(context), targets.problems(context.registry)
    if args.json:
        providers, shown = list(map(_report_json, reports)), [_heartbeat_json(context, each) for each in beats]
        print_json({"providers": providers, "tasks": shown, "problems": problems})
        return errors.DONE
    marks = {Health.VERIFIED: "✅", Health.UNVERIFIED: "⚠️", Health.FAILED: "❌"}
    print_table(
        ("Provider", "Status", "CLI"),
        ((each.provider.name, f"{marks[each.health]} {_cause(each)}", each.provider.shown) for each in reports),
    )
    print()
    if beats:
        print_table(_COLUMNS, (_row(beat, _state(context, beat, "🔄 running")) for beat in beats))
    else:
        print("No sessions in this folder.")
    _print_notes(reports, [*problems, *([f"{len(older)} older instances are not shown."] if older else [])])
    return errors.DONE


def heartbeat(context: Context, keys: Sequence[str], args: Namespace) -> int:
    if keys:
        selected = instances.select(context, keys)
    else:
        selected = [task for task in instances.current(context) if not task.status.final]
    beats = instances.heartbeats(context, selected)
    if args.json:
        print_json({"tasks": [_heartbeat_json(context, each) for each in beats]})
    elif beats:
        print_table(
            (*_COLUMNS, "Last activity"), ((*_row(each, _alive(context, each)), each.activity) for each in beats)
        )
    else:
        print("No running sessions in this folder.")
    return errors.DONE


def _alive(context: Context, beat: Heartbeat) -> str:
    return _state(context, beat, f"🔄 alive (+{beat.growth} bytes)" if beat.growth else "🔄 running")


def _state(context: Context, beat: Heartbeat, if_alive: str) -> str:
    task = beat.task
    if task.status is not Status.RUNNING:
        return state(task, outcome.of(context.bus, task))
    if task.run.resets_at:
        return f"⏳ waits for its quota, until {(local_time(task.run.resets_at) or '')[:16].replace('T', ' ')}"
    slow = ", ⚠️ possibly slow" if task.terms.warn_after and task.elapsed >= task.terms.warn_after else ""
    if beat.bytes is None:
        return "🟡 starting" if task.elapsed < STARTING_SECONDS else "⚠️ running, but its output file is missing"
    if beat.bytes == 0:
        return f"🔄 running (no output yet){slow}"
    stalled = not beat.growth and beat.silence > STALLED_SECONDS
    return (f"⚠️ possibly stalled (silent for {duration(beat.silence)})" if stalled else if_alive) + slow


def _row(beat: Heartbeat, shown: str) -> Sequence[str]:
    task = beat.task
    growth = f"+{size(beat.growth)}" if task.status is Status.RUNNING else ""
    return task.turn.instance or task.id, shown, duration(task.elapsed), growth, one_line(task.prompt, 60)


def _heartbeat_json(context: Context, beat: Heartbeat) -> dict[str, object]:
    seen = {"state": _alive(context, beat), "bytes": beat.bytes, "delta": beat.growth, "activity": beat.activity}
    return {**task_json(beat.task, context.bus, LONG_TEXTS), **seen}


def clear(context: Context, keys: Sequence[str], args: Namespace) -> int:
    (key,) = keys
    selected = instances.to_clear(context, key)
    running = [task.turn.instance or "" for task in selected if not task.status.final]
    if (running or key == instances.ALL) and not args.yes:
        stops = f" and stops {', '.join(dict.fromkeys(running))}" if running else ""
        what = f"This forgets {'every conversation in this folder' if key == instances.ALL else key}{stops}."
        if args.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise TrinityError(f"{what} Confirm it with --yes.")
        print(f"{what} Go on? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise TrinityError("Nothing was cleared.")
    kept = instances.clear(context, key, selected)
    cleared = list(dict.fromkeys(task.turn.instance or "" for task in selected))
    if args.json:
        print_json({"cleared": cleared, "cancelled": running, **({"kept_worktrees": kept} if kept else {})})
    else:
        print_text(f"Cleared {', '.join(cleared) or key}.")
        for name in kept:
            print_text(f"The worktree {name} stays, as it holds work. `trinity worktree diff {name}` shows it.")
    return errors.DONE


def doctor(context: Context, _: Sequence[str], args: Namespace) -> int:
    reports, problems = health.probe(context, args.timeout), targets.problems(context.registry)
    if args.json:
        print_json({"providers": list(map(_report_json, reports)), "problems": problems})
    else:
        print_table(
            ("Provider", "Result", "Detail"), ((each.provider.name, _outcome(each), each.detail) for each in reports)
        )
        _print_notes(reports, problems)
    return errors.FAILED if problems or any(each.health is Health.FAILED for each in reports) else errors.DONE


def _outcome(report: ProviderHealth) -> str:
    if report.health is Health.FAILED:
        return f"❌ {_cause(report).upper()}"
    return "✅ PASS" if report.health is Health.VERIFIED else "⏭️ SKIP"


def _cause(report: ProviderHealth) -> str:
    return (report.cause or "").replace("missing_agent", "missing agent file").replace("_", " ")


def _report_json(report: ProviderHealth) -> dict[str, object]:
    provider = report.provider
    return {
        "name": provider.name,
        "status": report.health,
        "cause": report.cause,
        "detail": report.detail,
        "cli": provider.shown,
    }


def _print_notes(reports: Sequence[ProviderHealth], notes: Sequence[str]) -> None:
    only_mock = all(each.provider.obstacle or each.provider.name == stock.MOCK for each in reports)
    for note in (*notes, *([_NO_PROVIDERS] if only_mock else [])):
        print_text(f"\n{note}")


SUBCOMMANDS = {"status": status, "heartbeat": heartbeat, "clear": clear, "doctor": doctor}
