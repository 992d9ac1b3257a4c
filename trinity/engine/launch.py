"""Putting tasks on the bus: each gets a supervisor of its own, or is queued for a worker."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial

from trinity import limits
from trinity.agents.provider import Provider
from trinity.bus.store import Bus
from trinity.engine import budgets, top_level
from trinity.engine.context import Context
from trinity.engine.defaults import at_most, for_queue, with_defaults
from trinity.errors import DepthError, TrinityError
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import Access, Conversation, Failure, Flow, RunResult, Status, Task, new_id
from trinity.runner import lineage, liveness, run_files
from trinity.runner.detach import detach
from trinity.runner.order import SupervisorInput

if TYPE_CHECKING:
    from trinity.agents.registry import Registry
    from trinity.runner.quota import QuotaPlan


class Run(NamedTuple):
    task: Task
    # None leaves the task for a worker. One with an obstacle is recorded as a failure to launch.
    provider: Provider | None
    cap: int = 0  # on parallel runs, for a task that is `capped`

    @classmethod
    def of(cls, task: Task, provider: Provider, registry: Registry, guessed: bool = False) -> Run:
        """A run that starts once a slot is free. The config gives the deadline and access if the task has none."""
        task = with_defaults(task.with_terms(capped=True), provider, registry, guessed)
        return cls(task, provider, registry.config.max_parallel)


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
    """Refuse if this environment forbids dispatching, or is a sandbox in which no agent could work."""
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
    runs = [Run(*context.placed(run.task, run.provider), run.cap) for run in runs]
    if flow:
        depth = flow.caller_depth
        parent = None if depth is None else lineage.Caller(flow.caller_id, depth, flow.caller_access)
    else:
        check_host(starting=any(run.provider for run in runs))
        if (count := sum(not run.task.step.held for run in runs)) > limits.TASKS_PER_CALL:
            raise TrinityError(f"{count} tasks are over the limit of {limits.TASKS_PER_CALL} in one call. Split it.")
        parent = caller()
    wanted = [run.task if run.provider or run.task.step.held else _queued(context, run.task) for run in runs]
    tasks, inputs = [], []
    with ExitStack() as held:
        with ExitStack() as undo, bus.transaction():
            for task, run in zip(budgets.shared_out(bus, _as_children(bus, wanted, parent), parent, flow), runs):
                if task.terms.budget and not flow:
                    budgets.check_all(bus, task.terms, run.provider or _registry(context, task).find(task.target_agent))
                quota = _quota_plan(context, task, run, strict=not flow)
                if run.provider and not run.provider.obstacle and not task.step.held:
                    # Locked before any reader can see the row, so that it is never taken for lost.
                    output_file = run_files.output_file(task.id, task.label)
                    lock = liveness.hold(output_file)
                    held.callback(os.close, lock)
                    undo.callback(_remove_unused, output_file)
                    task = task._replace(output_file=output_file)
                    inputs.append(SupervisorInput(bus.opener, task, run.provider, run.cap, lock, quota))
                _add(bus, task, run.provider)
                tasks.append(task)
            also()
            top_level.expect_ends(bus, tasks, flow)
            undo.pop_all()
        for given in inputs:
            hand_over(bus, given)
    for project in {task.turn.project or task.cwd for task in tasks if task.turn.instance}:
        bus.retrying(partial(context.instances_changed, project))
    if any(run.provider and run.provider.obstacle for run in runs):  # those have ended already
        context.tell_user()
    return [bus.retrying(partial(bus.tasks.get, task.id)) for task in tasks]


def _queued(context: Context, task: Task) -> Task:
    return for_queue(task, _registry(context, task))


def _quota_plan(context: Context, task: Task, run: Run, strict: bool) -> QuotaPlan | None:
    if not task.terms.on_quota:
        return None
    from trinity.engine import on_quota  # few tasks need it

    plan = on_quota.plan(context.bus, task, _registry(context, task), run.provider)
    if strict and plan.obstacle:
        raise TrinityError(f"--on-quota takes `wait`, or an agent that can take over. {plan.obstacle}")
    return plan


def _registry(context: Context, task: Task) -> Registry:
    # A flow's step may run in a worktree or a copy, but its config is that of the flow's project.
    here = task.step.flow_id or task.cwd == context.project
    return context.registry if here else context.registry_of(task.cwd)


def caller() -> lineage.Caller | None:
    found = lineage.caller()
    if found and found.depth >= limits.DEPTH:
        raise DepthError(f"Refused: the delegation depth limit of {limits.DEPTH} is reached. Do the work here.")
    return found


def _as_children(bus: Bus, tasks: list[Task], caller: lineage.Caller | None) -> list[Task]:
    """`tasks`, as children of the task whose agent dispatches them, if there is one."""
    if caller is None or not tasks:  # a flow must be able to end after its caller is cancelled
        return tasks
    depth, spawned_by = caller.depth + 1, caller.task_id
    tasks = [task.with_origin(depth=max(task.origin.depth, depth), spawned_by=spawned_by) for task in tasks]
    if not caller.task_id:
        return [at_most(task, caller.access or Access.EDIT) for task in tasks]
    root_id, access, allow = caller.task_id, caller.access, tuple[str, ...]()
    if bus.tasks.exists(caller.task_id):  # else it is on another bus, and counts as a top-level task on this one
        parent = bus.tasks.peek(caller.task_id)
        if parent.times.cancel_requested_at:
            raise TrinityError(f"Refused: the calling task {parent.id} has been cancelled.")
        root_id = parent.origin.root_id or parent.id
        access, allow = (parent.terms.access, parent.terms.allow) if bus.owns(parent) else (access, ())
    if len(bus.tasks.family(root_id)) + len(tasks) > limits.DESCENDANTS:
        most = limits.DESCENDANTS
        raise DepthError(f"Refused: task {root_id} would pass the limit of {most} descendants. Do the work here.")
    # Waiting behind a turn that is not a sibling's could deadlock, so such a task gets a new instance.
    busy = {(each.cwd, each.turn.instance) for each in bus.tasks.supervised() if each.origin.spawned_by != spawned_by}

    def child(task: Task) -> Task:
        if (task.cwd, task.turn.instance) in busy and task.turn.conversation is not Conversation.APART:
            task = task._replace(turn=task.turn._replace(instance=fresh_instance(task.target_agent)))
        task = task.with_origin(root_id=root_id)
        return at_most(task, access or Access.EDIT, allow)  # an agent cannot give more rights than it has

    return [child(task) for task in tasks]


def fresh_instance(provider: str) -> str:
    return f"{provider}:{new_id()[:6]}"


def _add(bus: Bus, task: Task, provider: Provider | None) -> None:
    if not (task.step.flow_id and bus.tasks.release(task)):
        bus.tasks.add(task)
    if task.turn.instance:
        bus.instances.add_turn(task)
    if provider and provider.obstacle:
        _fail_to_launch(bus, task.id, f"{provider.name} is not usable: {provider.obstacle.message}")


def hand_over(bus: Bus, given: SupervisorInput) -> None:
    """Start the detached supervisor of a task that is on the bus."""
    import pickle  # a worker starts quicker without it

    log = os.path.join(os.path.dirname(given.task.output_file or ""), "supervisor.log")
    try:
        detach(bus, "trinity.supervise", given.task.id, pickle.dumps(given), given.lock, log)
    except OSError as error:
        _fail_to_launch(bus, given.task.id, f"Its supervisor could not be started: {error.strerror}.")


def _fail_to_launch(bus: Bus, task_id: str, message: str) -> None:
    bus.tasks.finish(task_id, RunResult(Status.FAILED, Failure.LAUNCH, message))


def _remove_unused(output_file: str) -> None:
    with suppress(OSError):
        os.unlink(liveness.lock_file(output_file))
        os.rmdir(os.path.dirname(output_file))
