"""Putting tasks on the bus, each with a supervisor of its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from trinity import limits
from trinity.agents.provider import Provider
from trinity.agents.registry import Registry
from trinity.bus.store import Bus
from trinity.engine.context import Context
from trinity.engine.defaults import at_most, with_defaults
from trinity.errors import DepthError, TrinityError
from trinity.model import Conversation, Failure, Flow, RunResult, Status, Task, new_id
from trinity.runner import lineage, liveness, run_files
from trinity.runner.detach import detach


class SupervisorInput(NamedTuple):
    db: str  # may hold a password
    task: Task  # as it was accepted, whoever writes to its row since
    provider: Provider  # as it was when the task was accepted, whatever happens to the config since
    cap: int
    lock: int  # the descriptor of the task's liveness lock

    def __repr__(self) -> str:
        return f"Order({self.task.id!r})"


class Run(NamedTuple):
    task: Task
    # None leaves the task for a worker. One with an obstacle is recorded as a failure to launch.
    provider: Provider | None
    cap: int = 0  # on parallel runs, for a task that is `capped`

    @classmethod
    def of(cls, task: Task, provider: Provider, registry: Registry, guessed: bool = False) -> Run:
        """One that starts as soon as a slot is free, with the config's deadline and access where it names none."""
        return cls(
            with_defaults(task._replace(terms=task.terms._replace(capped=True)), provider, registry, guessed),
            provider,
            registry.config.max_parallel,
        )


def check_prompt(prompt: str, what: str = "Task") -> str:
    try:
        size = len(prompt.encode())
    except UnicodeEncodeError as error:
        raise TrinityError(f"{what} is not UTF-8 text (character {error.start}). Convert it.") from None
    if size > limits.INPUT_BYTES:
        most = limits.INPUT_BYTES // limits.MB
        raise TrinityError(f"{what} is over the limit of {most} MB. Put it in a file, and name the file.")
    if not prompt.strip():
        raise TrinityError(f"{what} cannot be empty. Give it some text.")
    return prompt


def check_host(starting: bool = True) -> None:
    """Refuse where no agent may be started, or none could work."""
    if os.environ.get("TRINITY_DISABLE_DISPATCH") == "1":
        raise TrinityError("Refused: nested dispatch disabled (TRINITY_DISABLE_DISPATCH=1). Do the work here.")
    if starting and os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
        raise TrinityError(
            "No agent can work inside codex's sandbox, which has no network and ends background processes. "
            "Call Trinity's MCP server (`trinity mcp serve`) instead, or run this outside the sandbox."
        )


def start(
    context: Context, runs: Sequence[Run], also: Callable[[], None] = lambda: None, later_step_of: Flow | None = None
) -> list[Task]:
    """Start or queue all of `runs`, or refuse them all. Every task is put on the bus here.

    `also` writes to the bus in the same transaction. A flow's later steps are on behalf of whoever began it.
    """
    bus, flow = context.bus, later_step_of
    if flow:
        parent = (
            None if flow.caller_depth is None else lineage.Caller(flow.caller_id, flow.caller_depth, flow.caller_access)
        )
    else:
        check_host(starting=any(run.provider for run in runs))
        if len(runs) > limits.TASKS_PER_CALL:
            raise TrinityError(
                f"{len(runs)} tasks are over the limit of {limits.TASKS_PER_CALL} in one call. Split it."
            )
        parent = caller()
    tasks, orders = [], []
    with ExitStack() as held:
        with ExitStack() as undo, bus.transaction():
            for task, run in zip(_placed(bus, [run.task for run in runs], parent), runs):
                if run.provider and not run.provider.obstacle and not task.step.held:
                    # Locked before any reader can see the row, so that it is never taken for lost.
                    output_file = run_files.output_file(task.id, task.label)
                    lock = liveness.hold(output_file)
                    held.callback(os.close, lock)
                    undo.callback(_remove_unused, output_file)
                    task = task._replace(output_file=output_file)
                    orders.append(SupervisorInput(bus.opener, task, run.provider, run.cap, lock))
                _add(bus, task, run.provider)
                tasks.append(task)
            also()
            undo.pop_all()
        for order in orders:
            hand_over(bus, order)
    for project in {task.turn.project or task.cwd for task in tasks if task.turn.instance}:
        bus.retrying(partial(context.instances_changed, project))
    return [bus.retrying(partial(bus.tasks.get, task.id)) for task in tasks]


def caller() -> lineage.Caller | None:
    found = lineage.caller()
    if found and found.depth >= limits.DEPTH:
        raise DepthError(f"Refused: the delegation depth limit of {limits.DEPTH} is reached. Do the work here.")
    return found


def _placed(bus: Bus, tasks: list[Task], caller: lineage.Caller | None) -> list[Task]:
    """`tasks`, as children of the task whose agent is calling us."""
    if caller is None or not tasks:  # a flow must be able to end after its caller is cancelled
        return tasks
    tasks = [
        task._replace(
            origin=task.origin._replace(depth=max(task.origin.depth, caller.depth + 1), spawned_by=caller.task_id)
        )
        for task in tasks
    ]
    if not caller.task_id:
        return tasks
    root_id, access = caller.task_id, caller.access
    if bus.tasks.exists(caller.task_id):  # else it is on another bus, and counts as a top-level task on this one
        parent = bus.tasks.peek(caller.task_id)
        if parent.times.cancel_requested_at:
            raise TrinityError(f"Refused: the calling task {parent.id} has been cancelled.")
        root_id = parent.origin.root_id or parent.id
        access = parent.terms.access if bus.owns(parent) else access
    if len(bus.tasks.family(root_id)) + len(tasks) > limits.DESCENDANTS:
        most = limits.DESCENDANTS
        raise DepthError(f"Refused: task {root_id} would pass the limit of {most} descendants. Do the work here.")
    # A turn that queued behind anyone but a sibling might wait for an agent that is waiting for it.
    busy = {
        (each.cwd, each.turn.instance) for each in bus.tasks.supervised() if each.origin.spawned_by != caller.task_id
    }
    children = [_child(task, (task.cwd, task.turn.instance) in busy) for task in tasks]
    children = [task._replace(origin=task.origin._replace(root_id=root_id)) for task in children]
    # An agent cannot give another more access than it has itself.
    return [at_most(task, access) if access else task for task in children]


def _child(task: Task, instance_is_busy: bool) -> Task:
    if instance_is_busy and task.turn.conversation is not Conversation.APART:
        return task._replace(turn=task.turn._replace(instance=fresh_instance(task.target_agent)))
    return task


def fresh_instance(provider: str) -> str:
    return f"{provider}:{new_id()[:6]}"


def _add(bus: Bus, task: Task, provider: Provider | None) -> None:
    if not (task.step.flow_id and bus.tasks.release(task)):
        bus.tasks.add(task)
    if task.turn.instance:
        bus.instances.add_turn(task)
    if provider and provider.obstacle:
        _fail_to_launch(bus, task.id, f"{provider.name} is not usable: {provider.obstacle.message}")


def hand_over(bus: Bus, order: SupervisorInput) -> None:
    import pickle  # which workers can do without

    log = os.path.join(os.path.dirname(order.task.output_file or ""), "supervisor.log")
    try:
        detach(bus, "trinity.supervise", order.task.id, pickle.dumps(order), order.lock, log)
    except OSError as error:
        _fail_to_launch(bus, order.task.id, f"Its supervisor could not be started: {error.strerror}.")


def _fail_to_launch(bus: Bus, task_id: str, message: str) -> None:
    bus.tasks.finish(task_id, RunResult(Status.FAILED, Failure.LAUNCH, message))


def _remove_unused(output_file: str) -> None:
    with suppress(OSError):
        os.unlink(liveness.lock_file(output_file))
        os.rmdir(os.path.dirname(output_file))
