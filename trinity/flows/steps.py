"""Moving flows on. No process owns one: whichever records the end of a task takes the flow's next step.

A step's tasks and the state that names them are committed together, so no step is lost or taken twice.
"""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.config import jsonfile, paths
from trinity.engine import budgets, expiry, launch
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.errors import NewerStateError, StorageError, TrinityError
from trinity.flows import preparation, stored, trash
from trinity.flows.context import Continuable, FlowContext, FlowState, FollowUp, Step
from trinity.model import Flow, FlowKind, FlowResult, RunResult, Status, Task, Trigger
from trinity.runner import cancelling, liveness
from trinity.text import one_line, storable


class NewFlow(NamedTuple):
    """A flow that is ready to begin."""

    ctx: FlowContext
    step: Step


@contextmanager
def preparing(ctx: FlowContext) -> Iterator[None]:
    """Give a new flow its folder, and delete that if the flow is refused."""
    with preparation.listed(ctx.flow, ctx.bus.location):
        _make_folder(ctx.flow)
        try:
            yield
        except BaseException:
            if not begun(ctx):
                shutil.rmtree(ctx.flow.folder, ignore_errors=True)
            raise


def _make_folder(flow: Flow) -> None:
    flows = os.path.dirname(flow.folder)
    for level in (os.path.dirname(flows), flows, flow.folder):
        paths.private_dir(level)


def begun(ctx: FlowContext) -> bool:
    with suppress(StorageError):
        return bool(ctx.bus.tasks.of_flow(ctx.flow.id))
    return False


def begin(context: Context, new_flows: Sequence[NewFlow], other_runs: Sequence[Run] = ()) -> list[Task]:
    """Put flows and their first tasks on the bus, with any other tasks of the same call, or refuse them all."""
    bus = context.bus

    def add_flows() -> None:
        for ctx, step in new_flows:
            check_free(bus, ctx.flow.checkout)
            bus.flows.add(_for_caller(ctx.flow)._replace(state=stored.encode(ctx.flow.kind, step.state)))
            step.state.publish(ctx)

    runs = [*(run for each in new_flows for run in each.step.runs), *other_runs]
    return launch.start(context, runs, add_flows)


def _for_caller(flow: Flow) -> Flow:
    caller = launch.caller()
    if caller is None:
        return flow._replace(caller_id=None, caller_depth=None, caller_access=None)
    return flow._replace(caller_id=caller.task_id, caller_depth=caller.depth, caller_access=caller.access)


def check_free(bus: Bus, checkout: str | None) -> None:
    """Refuse if a gate is at work in `checkout`."""
    for flow in bus.flows.unfinished() if checkout else ():
        if flow.checkout == checkout:
            primary = next(task.id for task in bus.tasks.of_flow(flow.id) if task.step.stands_for_flow)
            raise TrinityError(
                f"The gate of task {primary} is at work in {checkout}. Wait for it, cancel it, or use --worktree."
            )


def advance(
    context: Context, flow_id: str, trigger: Trigger, change: Callable[[FlowState], FlowState] | None = None
) -> None:
    """Take every step that is due, after applying `change` to the state."""
    bus = context.bus
    flow = bus.flows.get(flow_id)
    if bus.owns(flow) and not flow.finished_at and not os.path.isdir(flow.folder):
        with suppress(StorageError):
            _make_folder(flow)  # it is the lock, without which a step could be taken twice
    stored.forms(flow.kind)  # loading them is slow, and the flow's other tasks would have to wait for it
    try:
        with jsonfile.flocked(flow.folder, fcntl.LOCK_EX):
            flow = bus.flows.get(flow_id)
            if not (trigger is Trigger.ABANDONED and liveness.has_live_process(flow, bus.tasks.of_flow(flow_id))):
                _take_steps(context, flow, trigger, change)
    finally:
        if bus.owns(flow):
            trash.empty(flow)


def reopen(context: Context, flow_id: str, follow_up: FollowUp) -> None:
    """Go on with a flow that has finished. Its later steps are on behalf of the present caller."""
    bus = context.bus
    flow = bus.flows.get(flow_id)
    _make_folder(flow)
    try:
        with jsonfile.flocked(flow.folder, fcntl.LOCK_EX):
            flow = bus.flows.get(flow_id)
            state = stored.state_of(flow)
            if not flow.finished_at:
                raise TrinityError(f"It has just been continued. `trinity wait {follow_up.task_id}` waits for it.")
            if not isinstance(state, Continuable):
                raise TrinityError(f"A {flow.kind.value} cannot be continued. Run its command again.")
            check_free(bus, flow.checkout)
            ctx = FlowContext(context.for_flow(flow), _for_caller(flow))
            step = state.continued(ctx, follow_up)
            if follow_up.terms.budget:
                budgets.renew(bus, follow_up.task_id, follow_up.terms.budget)

            def save() -> None:
                check_free(bus, flow.checkout)
                bus.flows.reopen(ctx.flow._replace(state=stored.encode(flow.kind, step.state)))
                step.state.publish(ctx)

            launch.start(ctx.context, step.runs, save, later_step_of=ctx.flow)
            _take_steps(context, bus.flows.get(flow_id), Trigger.STEP_ENDED, None)
    finally:
        trash.empty(flow)


def _take_steps(
    context: Context, flow: Flow, trigger: Trigger, change: Callable[[FlowState], FlowState] | None
) -> None:
    """The caller holds the flow's lock."""
    bus, flow_id = context.bus, flow.id
    while bus.owns(flow) and not flow.finished_at:
        ctx = FlowContext(context.for_flow(flow), flow, may_start=trigger is Trigger.STEP_ENDED)
        try:
            if flow.stopped:
                return _end_stopped(ctx, flow.stopped)
            state = stored.state_of(flow)
            step = (change(state) if change else state).advance(ctx)
            # Compare the stored forms, or states that differ only in memory would be committed for ever.
            encoded = flow.state if step.state is state else stored.encode(flow.kind, step.state)
            same = encoded == flow.state
            if same and step.result is FlowResult.PENDING:
                if step.runs:
                    raise RuntimeError("a step starts tasks that its state does not name")
                return None
            _commit(ctx, step, encoded)
        except StorageError:
            raise  # nothing was committed, so the next reader can try again
        except Exception as error:  # anything else would stop every command that reads the bus
            if flow.stopped:
                return expiry.end_as_it_stands(bus, flow, flow.stopped)
            if isinstance(error, NewerStateError):  # a worker or a server may outlive an install
                if trigger is Trigger.ABANDONED:
                    raise
                return None
            cause = str(error) if isinstance(error, (TrinityError, OSError)) else f"internal error: {error!r}"
            bus.flows.stop(flow_id, storable(one_line(cause, 500)))
        flow, change = bus.flows.get(flow_id), None
    return None


def _commit(ctx: FlowContext, step: Step, encoded: str | None = None) -> None:
    bus, flow = ctx.bus, ctx.flow

    def save() -> None:
        if bus.flows.get(flow.id).stopped and not flow.stopped:
            raise TrinityError(cancelling.FLOW_CANCELLED)
        if not bus.flows.save(flow, encoded or stored.encode(flow.kind, step.state), step.result):
            raise TrinityError("another machine has given it up for lost")
        if step.result is not FlowResult.PENDING:
            for task in bus.tasks.of_flow(flow.id):
                if task.step.held:
                    bus.tasks.finish(task.id, RunResult(Status.CANCELLED))
        step.state.publish(ctx)

    # Before the end is committed, so that whoever waits for it finds the worktree gone.
    if step.result is not FlowResult.PENDING and flow.kind is FlowKind.GATE and not flow.checkout:
        from trinity.flows.gate import given  # the steps of other flows are quicker without it

        given.remove_spare_worktree(bus, step.state)
    launch.start(ctx.context, step.runs, save, later_step_of=flow)


def _end_stopped(ctx: FlowContext, cause: str) -> None:
    bus = ctx.bus
    unfinished = [task for task in bus.tasks.of_flow(ctx.flow.id) if not task.status.final]
    cancelling.request(bus, unfinished)
    # If some are still running, the supervisor of the last one to end calls this again.
    if all(ctx.ended(task.id) for task in unfinished):
        _commit(ctx, stored.state_of(ctx.flow).give_up(ctx, cause))
