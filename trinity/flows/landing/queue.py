"""`land`: the merge queue. Changes land one after the other, and one that is refused does not stop the rest."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from trinity import files
from trinity.bus.store import Bus
from trinity.changes import transaction
from trinity.checks import memory
from trinity.config import jsonfile, paths
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.errors import StorageError, TrinityError
from trinity.flows import continuing
from trinity.flows.context import FlowContext, check_fix_rounds
from trinity.flows.gate.rounds import Check
from trinity.flows.landing import record, sources
from trinity.flows.landing.accepted import Accepted
from trinity.flows.landing.attempt import ChangeLanding, Destination, Landed, Wait
from trinity.flows.landing.record import Note
from trinity.flows.landing.sources import Landable
from trinity.git import branches, committing, repository
from trinity.git.committing import Hooks
from trinity.git.store import Store
from trinity.model import FlowKind, Task, Terms, new_id
from trinity.runner import rights
from trinity.text import one_line, storable

Pause = Callable[[float], None]
TURN_SECONDS = 0.2


@dataclass(frozen=True)
class LandRequest:
    ids: tuple[str, ...]
    branch: str | None = None
    fix_rounds: int = 0
    terms: Terms = Terms()  # noqa: RUF009  # those that are given replace the gate's own in a fix round


class Refused(NamedTuple):
    id: str
    reason: str


class LandReport(NamedTuple):
    branch: str
    landed: list[Landed]
    refused: list[Refused]

    def as_json(self) -> dict[str, object]:
        landed = [{key: value for key, value in each._asdict().items() if value} for each in self.landed]
        return {"landed": landed, "refused": [each._asdict() for each in self.refused]}


def land(context: Context, request: LandRequest, wait: Wait = tasks.wait, pause: Pause = time.sleep) -> LandReport:
    """`pause` sleeps while another `land` has its turn, and is called before each change. It may raise, to stop."""
    rights.only_the_user("land work")
    check_fix_rounds(request.fix_rounds)
    continuing.check_successor(context, request.terms)
    root = repository.top(context.project)
    if root is None:
        raise TrinityError(f"{context.project} is not in a git repository. Run this in the project.")
    found = (sources.with_verdict(context.bus, tasks.status(context, each)) for each in request.ids)
    named = {task.id: task for task in found}
    branch = _branch(root, request.branch)
    committing.check_identity(root)
    with _turn(root, pause) as folder:
        store = Store.create(os.path.join(folder, "store"), root)
        queue = _Queue(context, request, wait, Destination(root, branch, folder, store, Hooks.of(root)))
        for task in _in_order(context.bus, list(named.values())):
            pause(0)
            queue.take(task)
    return LandReport(branch, list(queue.landed.values()), list(dict.fromkeys(queue.refused)))


def _in_order(bus: Bus, named: list[Task]) -> list[Task]:
    """As they were named, except that work in a checkout goes oldest first, since each began on top of the last."""
    stacked = [task for task in named if task.step.flow_id and bus.flows.peek(task.step.flow_id).checkout]
    by_age = iter(sorted(stacked, key=lambda task: task.times.created_at))
    return [next(by_age) if task in stacked else task for task in named]


def _branch(root: str, asked: str | None) -> str:
    branch = branches.current(root) if asked is None else asked
    if branch is None:
        if what := branches.under_way(root):
            raise TrinityError(f"{root} is in the middle of {what}. Finish or abort that first.")
        raise TrinityError("HEAD is detached, so there is no branch to land on. Check one out, or give --branch.")
    if not branches.tip(root, branch):
        if branch == branches.current(root):
            raise TrinityError(f"The branch {one_line(branch, 80)} has no commit yet. Make the first one yourself.")
        raise TrinityError(f"There is no branch {one_line(branch, 80)}. Check the name, or make it with `git branch`.")
    branches.checkout_with(root, branch)
    return branch


@contextmanager
def _turn(root: str, pause: Pause) -> Iterator[str]:
    """Wait for any other `land` in this repository. Gives a folder for this one's files."""
    common = branches.common_folder(root)
    parent = os.path.join(paths.state_dir(), "landing", memory.digest(common))
    with ExitStack() as lock:
        while True:
            try:
                lock.enter_context(jsonfile.flocked(os.path.join(common, "refs"), fcntl.LOCK_EX | fcntl.LOCK_NB))
                break
            except BlockingIOError:
                pause(TURN_SECONDS)
        transaction.recover()
        for level in (paths.state_dir(), os.path.dirname(parent)):
            paths.private_dir(level)
        with jsonfile.flocked(os.path.dirname(parent), fcntl.LOCK_SH):  # so that `prune` never sees it without its lock
            files.delete(parent)  # what one that was killed has left
            lock.enter_context(jsonfile.flocked(paths.private_dir(parent), fcntl.LOCK_EX))
        try:
            yield paths.private_dir(os.path.join(parent, new_id()))
        finally:
            files.delete(parent)


@dataclass
class _Queue:
    context: Context
    request: LandRequest
    wait: Wait
    place: Destination
    landed: dict[str, Landed] = field(default_factory=dict)
    refused: list[Refused] = field(default_factory=list)
    refusals: dict[str, Note] = field(default_factory=dict)  # for each accepted change that was refused
    checks: list[Check] = field(default_factory=list)  # of the changes that have landed, which later ones must pass

    def take(self, task: Task) -> None:
        try:
            source = sources.find(self.context.bus, task, self.place.root)
        except StorageError:
            raise
        except TrinityError as error:
            self.refused.append(Refused(task.id, str(error)))
            return
        for change in source.changes:
            if change.id not in self.landed and change.id not in self.refusals:
                self._take_change(source, change)
        self.refused += (Refused(*each) for each in source.unaccepted)
        if source.flow.kind is FlowKind.PIPELINE and task.step.stands_for_flow:
            notes = (self.refusals[each.id] for each in source.changes if each.id in self.refusals)
            record.write(source.flow, record.WHOLE_PLAN, next(notes, None) or Note(self.place.branch, self.place.tip()))

    def _take_change(self, source: Landable, change: Accepted) -> None:
        attempt = ChangeLanding(self.context, self.place, source, change, self.wait)
        try:
            if lacking := [each for each in change.needs if each in self.refusals]:
                raise TrinityError(f"it builds on task {lacking[0]}, which was refused")
            self.landed[change.id] = landed = attempt.land(self.checks, self.request.fix_rounds, self.request.terms)
        except StorageError:
            raise
        except (TrinityError, OSError) as error:
            cause = storable(str(error))
            self.refused.append(Refused(change.id, cause))
            self.refusals[change.id] = attempt.note(refusal=cause)
            return
        attempt.note(commit=landed.commit)
        self.checks += change.plan.commands
        if gate := source.gates.get(change.id):
            sources.release_worktree(FlowContext(self.context, source.flow), gate)
