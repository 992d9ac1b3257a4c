"""Moving flows on. No process owns one: whichever records the end of a task takes the flow's next step.

A step's tasks and the state that names them are committed together, so no step is lost or taken twice.
"""

from __future__ import annotations

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum, auto
from importlib import import_module

from trinity import jsonfile, paths
from trinity.bus.store import Bus
from trinity.errors import NewerStateError, StateError, StorageError, TrinityError
from trinity.flows import lapses, launch, preparation
from trinity.flows.context import Context
from trinity.flows.durable import codec, trash
from trinity.flows.durable.scene import Scene, State, Step
from trinity.flows.launch import Run
from trinity.model import Flow, FlowKind, Outcome, Result, Status, Task
from trinity.records import NamedTuple
from trinity.runner import cancelling, liveness
from trinity.runner.lineage import Caller
from trinity.text import one_line, storable

# Loading one of these makes its states known to the codec.
_KINDS = {
    FlowKind.PANEL: "trinity.flows.panel.sitting",
    FlowKind.GATE: "trinity.flows.gate.contest",
    FlowKind.PIPELINE: "trinity.flows.pipeline.progress",
}


class Cue(Enum):
    """Why a process is looking at a flow."""

    STEP_ENDED = auto()  # it is the supervisor or the worker of one of its tasks
    RESCUED = auto()  # it has ended one of its tasks for want of those
    ABANDONED = auto()  # it found the flow with nobody left to move it on


class Opening(NamedTuple):
    """A flow that is ready to begin."""

    scene: Scene
    step: Step


def state_of(flow: Flow) -> State:
    import_module(_KINDS[flow.kind])
    try:
        state: State = codec.decode(flow.state)
    except json.JSONDecodeError:
        raise StateError(f"The stored state of {flow.kind.value} {flow.id} is damaged.") from None
    except (KeyError, TypeError, ValueError):
        raise NewerStateError(f"A newer Trinity began {flow.kind.value} {flow.id}. Use that one.") from None
    return state


@contextmanager
def preparing(scene: Scene) -> Iterator[None]:
    """Give a new flow its folder, and take it back if the flow is refused."""
    with preparation.listed(scene.flow, scene.context.bus.location):
        _make_folder(scene.flow)
        try:
            yield
        except BaseException:
            if not begun(scene):
                shutil.rmtree(scene.flow.folder, ignore_errors=True)
            raise


def _make_folder(flow: Flow) -> None:
    flows = os.path.dirname(flow.folder)
    for level in (os.path.dirname(flows), flows, flow.folder):
        paths.private_dir(level)


def begun(scene: Scene) -> bool:
    with suppress(StorageError):
        return bool(scene.context.bus.tasks.of_flow(scene.flow.id))
    return False


def begin(context: Context, openings: Sequence[Opening], other_runs: Sequence[Run] = ()) -> list[Task]:
    """Put flows and their first tasks on the bus, with any other tasks of the same call, or refuse them all."""
    bus, caller = context.bus, launch.caller() or Caller(None, -1)

    def add_flows() -> None:
        for scene, step in openings:
            check_free(bus, scene.flow.checkout)
            depth = caller.depth if caller.depth >= 0 else None
            bus.flows.add(
                scene.flow._replace(
                    caller_id=caller.task_id,
                    caller_depth=depth,
                    caller_access=caller.access,
                    state=codec.encode(step.state),
                )
            )
            step.state.publish(scene)

    runs = [*(run for opening in openings for run in opening.step.runs), *other_runs]
    return launch.start(context, runs, context.registry.config.max_parallel, add_flows)


def check_free(bus: Bus, checkout: str | None) -> None:
    for flow in bus.flows.unfinished() if checkout else ():
        if flow.checkout == checkout:
            primary = next(task.id for task in bus.tasks.of_flow(flow.id) if task.fronts)
            raise TrinityError(
                f"The gate of task {primary} is at work in {checkout}. Wait for it, cancel it, or use --worktree."
            )


def advance(bus: Bus, flow_id: str, cue: Cue, change: Callable[[State], State] | None = None) -> None:
    """Take every step that is due, after applying `change` to the state."""
    flow = bus.flows.get(flow_id)
    if bus.owns(flow) and not flow.finished_at and not os.path.isdir(flow.folder):
        with suppress(StorageError):
            _make_folder(flow)  # it is the lock, without which a step could be taken twice
    try:
        _take_steps(bus, flow, cue, change)
    finally:
        if bus.owns(flow):
            trash.empty(flow)


def _take_steps(bus: Bus, flow: Flow, cue: Cue, change: Callable[[State], State] | None) -> None:
    flow_id = flow.id
    with jsonfile.flocked(flow.folder, fcntl.LOCK_EX):
        flow = bus.flows.get(flow_id)
        if cue is Cue.ABANDONED and liveness.attended(flow, bus.tasks.of_flow(flow_id)):
            return None
        while bus.owns(flow) and not flow.finished_at:
            scene = Scene(Context.of_flow(bus, flow), flow, may_start=cue is Cue.STEP_ENDED)
            try:
                if flow.stopped:
                    return _wind_up(scene, flow.stopped)
                state = state_of(flow)
                step = (change(state) if change else state).advance(scene)
                # By their stored forms: states that differ only in memory would be committed for ever.
                if step.result is Result.PENDING and codec.encode(step.state) == codec.encode(state):
                    if step.runs:
                        raise RuntimeError("a step starts tasks that its state does not name")
                    return None
                _commit(scene, step)
            except StorageError:
                raise  # nothing was committed, so the next reader can try again
            except Exception as error:  # anything else would stop every command that reads the bus
                if flow.stopped:
                    return lapses.end_as_it_stands(bus, flow, flow.stopped)
                if isinstance(error, NewerStateError):  # a worker or a server may outlive an install
                    if cue is Cue.ABANDONED:
                        raise
                    return None
                cause = str(error) if isinstance(error, (TrinityError, OSError)) else f"internal error: {error!r}"
                bus.flows.stop(flow_id, storable(one_line(cause, 500)))
            flow, change = bus.flows.get(flow_id), None
    return None


def _commit(scene: Scene, step: Step) -> None:
    bus, flow = scene.context.bus, scene.flow

    def save() -> None:
        if bus.flows.get(flow.id).stopped and not flow.stopped:
            raise TrinityError(cancelling.FLOW_CANCELLED)
        if not bus.flows.save(flow, codec.encode(step.state), step.result):
            raise TrinityError("another machine has given it up for lost")
        if step.result is not Result.PENDING:
            for task in bus.tasks.of_flow(flow.id):
                if task.held:
                    bus.tasks.finish(task.id, Outcome(Status.CANCELLED))
        step.state.publish(scene)

    cap = scene.context.registry.config.max_parallel if step.runs else 0
    caller = None if flow.caller_depth is None else Caller(flow.caller_id, flow.caller_depth, flow.caller_access)
    launch.submit(bus, step.runs, cap, caller, save)


def _wind_up(scene: Scene, cause: str) -> None:
    bus = scene.context.bus
    unfinished = [task for task in bus.tasks.of_flow(scene.flow.id) if not task.status.final]
    cancelling.request(bus, unfinished)
    # Otherwise the last of their supervisors comes back here.
    if all(scene.ended(task.id) for task in unfinished):
        _commit(scene, state_of(scene.flow).give_up(scene, cause))
