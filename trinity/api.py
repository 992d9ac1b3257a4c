"""The Python API. It takes and returns plain values: the same as the commands' JSON."""

from __future__ import annotations

import inspect
import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any, Union

from trinity import limits
from trinity.admin.doctor import checkup
from trinity.admin.doctor.check import report_json
from trinity.app import App
from trinity.config import paths
from trinity.engine import launch, messages, outcome, routing, tasks
from trinity.engine.context import Context
from trinity.engine.dispatch import check_name
from trinity.engine.task_json import task_json
from trinity.errors import DepthError, TrinityError
from trinity.flows.gate import request
from trinity.flows.gate.report import flow_json, gate_of
from trinity.flows.gate.verifier import wait_and_verify
from trinity.model import FlowStep, Origin, Task, new_id
from trinity.workers import worker

Json = dict[str, Any]
PathLike = Union[str, "os.PathLike[str]"]


def _path(path: PathLike | None) -> str | None:
    return os.fspath(path) if path else None


def _plain(value: Mapping[str, object]) -> Json:
    """The value as JSON gives it back: without enums and tuples."""
    return dict(json.loads(json.dumps(value)))


def _task(context: Context, task: Task) -> Json:
    return _plain(task_json(task, bus=context.bus))


def _limit(limit: int) -> int:
    if limit < 1:
        raise TrinityError(f"limit must be at least 1, not {limit}.")
    return limit


class TrinityBus:
    """A bus. Every call opens a connection of its own, so threads may share one of these."""

    def __init__(self, db_path: PathLike | None = None, allowed_roots: Iterable[PathLike] | None = None) -> None:
        self.db_path = paths.database(_path(db_path))
        roots = [allowed_roots] if isinstance(allowed_roots, (str, os.PathLike)) else allowed_roots or ()
        self.allowed_roots = [os.fspath(root) for root in roots]
        with App(self.db_path) as context:
            context.bus.tasks.revision()  # an unusable file is refused here, not at the first call

    def submit_task(
        self,
        source_agent: str,
        target_agent: str,
        prompt: str,
        task_type: str | None = None,
        cwd: PathLike | None = None,
        depth: int = 0,
        parent_task_id: str | None = None,
        route: Mapping[str, object] | None = None,
    ) -> Json:
        """Queue a task for a worker."""
        for name, value in (("source agent", source_agent), ("agent", target_agent), ("task type", task_type)):
            check_name(name, value)
        if not 0 <= depth <= limits.DEPTH:
            raise DepthError(f"Refused: depth {depth} is past the delegation depth limit of {limits.DEPTH}.")
        with App(self.db_path) as context:
            task = Task(
                id=new_id(),
                source_agent=source_agent,
                target_agent=target_agent,
                task_type=task_type,
                prompt=launch.check_prompt(prompt),
                cwd=paths.allowed_cwd(_path(cwd) or context.project, self.allowed_roots),
                route_json=json.dumps(route, sort_keys=True) if route else None,
                origin=Origin(depth=depth),
                step=FlowStep(parent_task_id=parent_task_id),
            )
            return _task(context, launch.start(context, [launch.Run(task, None)])[0])

    def get_task(self, task_id: str) -> Json:
        with App(self.db_path) as context:
            return _task(context, tasks.status(context, task_id))

    def latest_source_task(self, agent: str, include_reviews: bool = False) -> Json | None:
        with App(self.db_path) as context:
            task = tasks.latest(context, agent, include_reviews)
            return _task(context, task) if task else None

    def list_tasks(self, agent: str | None = None, limit: int = 20) -> list[Json]:
        """The newest tasks to or from `agent`, whole."""
        with App(self.db_path) as context:
            found = tasks.recent(context, _limit(limit), agent)
            return [_task(context, context.bus.tasks.get(task.id)) for task in found]

    def await_task(self, task_id: str, timeout: float = 300) -> Json:
        """The task once it has ended, and any gate, panel or pipeline that it began. On `TimeoutError` it goes on."""
        with App(self.db_path) as context:
            (task,) = tasks.wait(context, [context.bus.tasks.resolve(task_id)], timeout)
            if (found := outcome.of(context.bus, task)).pending:
                raise TimeoutError(f"Task {task.id} is still {found.verdict.value} after {timeout:g} s.")
            return _task(context, task)

    def send_message(self, source_agent: str, target_agent: str, message: str, task_id: str | None = None) -> Json:
        with App(self.db_path) as context:
            return messages.send(context.bus, source_agent, target_agent, message, task_id)._asdict()

    def inbox(self, agent: str, unread_only: bool = True, mark_read: bool = False, limit: int = 20) -> list[Json]:
        with App(self.db_path) as context:
            return [each._asdict() for each in messages.inbox(context, agent, unread_only, mark_read, _limit(limit))]


def resolve_route(
    task: str,
    task_type: str | None = None,
    previous_agent: str | None = None,
    routes_path: PathLike | None = None,
    agents_path: PathLike | None = None,
    db_path: PathLike | None = None,
) -> Json:
    """Choose an agent. The bus is asked which agents are out of quota."""
    with App(_path(db_path), _path(agents_path), _path(routes_path)) as context:
        return _plain(asdict(routing.route(context, task, task_type, previous_agent)))


def run_once(
    agent: str, bus: TrinityBus, agents_path: PathLike | None = None, task_id: str | None = None
) -> Json | None:
    """Run the agent's oldest queued task, or that one, to its end. None if there is none."""
    with App(bus.db_path, _path(agents_path)) as context:
        task = worker.Worker(context, agent).once(task_id)
        return _task(context, task) if task else None


def run_review_flow(
    task: str,
    bus: TrinityBus,
    routes_path: PathLike | None = None,
    agents_path: PathLike | None = None,
    source_agent: str = "user",
    task_type: str | None = None,
    previous_agent: str | None = None,
    cwd: PathLike | None = None,
    run_workers: bool = True,
    *,
    verifier: Callable[..., object] | None = None,
    checks: Iterable[str] = (),
    reviewers: Iterable[str] = (),
    fix_rounds: int = 0,
    worktree: bool = False,
    require_test: bool = False,
) -> Json:
    """Take a task through the gate. Without `run_workers`, queue it for workers and return at once."""
    if verifier and not run_workers:
        raise TrinityError("A verifier runs in this process, so it needs run_workers=True. Pass `checks` instead.")
    asked = request.GateRequest(
        prompt=task,
        source=source_agent,
        task_type=task_type,
        previous=previous_agent,
        cwd=_path(cwd),
        reviewers=(reviewers,) if isinstance(reviewers, str) else tuple(reviewers),
        verify=(checks,) if isinstance(checks, str) else tuple(checks),
        fix_rounds=fix_rounds,
        worktree=worktree,
        require_test=require_test,
        for_workers=not run_workers,
    )
    with App(bus.db_path, _path(agents_path), _path(routes_path)) as context, ExitStack() as caller_lock:
        context.roots = bus.allowed_roots
        (primary,) = request.begin(context, asked, caller_lock if verifier else None)
        if verifier:
            wait_and_verify(context, primary.id, lambda: _call(verifier, bus, primary.id, context))
        elif run_workers:
            tasks.wait(context, [primary.id])
        found = gate_of(context.bus, primary.id)
        assert found
        return _plain(flow_json(context.bus, found))


def _call(verifier: Callable[..., object], bus: TrinityBus, task_id: str, context: Context) -> object:
    """Call `verifier(context)`, `verifier()` or `verifier(bus, task_id)`, whichever its signature takes."""
    signature = inspect.signature(verifier)
    given = {"bus": bus, "task": bus.get_task(task_id), "task_id": task_id}
    given.update(routes_path=context.routes, agents_path=context.agents)
    for args in ((given,), (), (bus, task_id)):
        try:
            signature.bind(*args)
        except TypeError:
            continue
        return verifier(*args)
    raise TypeError("a verifier takes no argument, a context, or a bus and a task's id")


def run_doctor(
    db_path: PathLike | None = None,
    routes_path: PathLike | None = None,
    agents_path: PathLike | None = None,
    scan_root: PathLike | None = None,
    runtime_root: PathLike | None = None,
    retired_ports: Iterable[int] | None = None,
    onboarding: bool = False,
    live: bool = False,
) -> Json:
    extras = checkup.DoctorOptions(_path(scan_root), _path(runtime_root), tuple(retired_ports or ()), live, onboarding)
    with App(_path(db_path), _path(agents_path), _path(routes_path)) as context:
        return report_json(checkup.run(context, extras), private=True)
