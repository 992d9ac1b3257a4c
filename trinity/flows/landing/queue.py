"""`land`: the merge queue. Each change is joined to the tip and committed as the user, and then the branch moves."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trinity import files, limits, sensitive
from trinity.changes import losses, transaction
from trinity.changes.worktrees import dependencies
from trinity.checks import memory, scratch
from trinity.config import jsonfile, paths
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.errors import NotFoundError, StorageError, TrinityError
from trinity.flows import preparation, steps, stored
from trinity.flows.context import FlowContext
from trinity.flows.gate.rounds import Check, CheckResult
from trinity.flows.landing import forward, message, record, sources
from trinity.flows.landing.accepted import Accepted
from trinity.flows.landing.joining import Joining
from trinity.flows.landing.record import Note
from trinity.flows.landing.sources import Landable
from trinity.flows.landing.state import Landing
from trinity.flows.steps import NewFlow
from trinity.git import branches, committing, repository
from trinity.git.branches import BranchMove
from trinity.git.committing import HookError, Hooks
from trinity.git.run import git, line
from trinity.git.store import Store
from trinity.model import FlowKind, Task, Terms, Trigger, new_id
from trinity.runner import liveness, rights
from trinity.text import one_line, printable, storable

MOST_MOVES = 5  # how often the branch may move under one change before it is refused
Wait = Callable[[Context, Sequence[str]], object]


@dataclass(frozen=True)
class LandRequest:
    ids: tuple[str, ...]
    branch: str | None = None
    fix_rounds: int = 0
    terms: Terms = Terms()  # noqa: RUF009  # those that are given replace the gate's own in a fix round


class Landed(NamedTuple):
    id: str
    commit: str
    already: bool = False  # the branch had it, so no commit was made
    left_out: tuple[str, ...] = ()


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


def land(context: Context, request: LandRequest, wait: Wait = tasks.wait) -> LandReport:
    rights.only_the_user("land work")
    if not 0 <= request.fix_rounds <= limits.FIX_ROUNDS:
        raise TrinityError(f"--fix-rounds must be from 0 to {limits.FIX_ROUNDS}.")
    root = repository.top(context.project)
    if root is None:
        raise TrinityError(f"{context.project} is not in a git repository. Run this in the project.")
    named = {task.id: task for task in (tasks.status(context, each) for each in request.ids)}
    branch = _branch(root, request.branch)
    committing.check_identity(root)
    with _turn(root) as folder:
        queue = _Queue(context, request, wait, root, branch, folder)
        for task in named.values():
            queue.take(task)
    return LandReport(branch, list(queue.landed.values()), list(queue.refused.values()))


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
def _turn(root: str) -> Iterator[str]:
    """Wait for any other `land` in this repository. Gives a folder for this one's files."""
    common = branches.common_folder(root)
    parent = os.path.join(paths.state_dir(), "landing", memory.digest(common))
    with jsonfile.flocked(os.path.join(common, "refs"), fcntl.LOCK_EX):
        transaction.recover()
        files.delete(parent)  # what one that was killed has left
        for level in (paths.state_dir(), os.path.dirname(parent), parent):
            paths.private_dir(level)
        try:
            yield paths.private_dir(os.path.join(parent, new_id()))
        finally:
            files.delete(parent)


@dataclass
class _Queue:
    context: Context
    request: LandRequest
    wait: Wait
    root: str
    branch: str
    folder: str
    landed: dict[str, Landed] = field(default_factory=dict)
    refused: dict[str, Refused] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)  # of the changes that have landed, which later ones must pass

    def __post_init__(self) -> None:
        self.store = Store.create(os.path.join(self.folder, "store"), self.root)
        self.hooks = Hooks.of(self.root)

    def take(self, task: Task) -> None:
        try:
            source = sources.find(self.context.bus, task, self.root)
        except StorageError:
            raise
        except TrinityError as error:
            self.refused[task.id] = Refused(task.id, str(error))
            return
        for change in source.changes:
            if change.id not in {*self.landed, *self.refused} and change.before != change.after:
                self._take_change(source, change)
        self.refused.update((task_id, Refused(task_id, why)) for task_id, why in source.unaccepted)
        if source.gate is None and task.step.stands_for_flow:
            reason = next((self.refused[each.id].reason for each in source.changes if each.id in self.refused), None)
            record.write(source.flow, record.WHOLE_PLAN, Note(self.branch, None if reason else self.tip(), reason))

    def _take_change(self, source: Landable, change: Accepted) -> None:
        attempt = _Attempt(self, source, change)
        try:
            if lacking := [each for each in change.needs if each in self.refused]:
                raise TrinityError(f"it builds on task {lacking[0]}, which was refused")
            self.landed[change.id] = landed = attempt.land()
        except StorageError:
            raise
        except (TrinityError, OSError) as error:
            self.refused[change.id] = Refused(change.id, reason := storable(str(error)))
            attempt.note(refusal=reason)
            return
        attempt.note(commit=landed.commit)
        self.checks += change.plan.commands
        if source.gate:
            sources.release_worktree(FlowContext(self.context, source.flow), source.gate)

    def tip(self) -> str:
        if tip := branches.tip(self.root, self.branch):
            return tip
        raise TrinityError(f"the branch {one_line(self.branch, 80)} has been deleted")


class _Attempt:
    """One change's way onto the branch."""

    def __init__(self, queue: _Queue, source: Landable, change: Accepted) -> None:
        self.queue, self.source, self.accepted = queue, source, change
        self.context, self.fix_rounds = queue.context.for_flow(source.flow), queue.request.fix_rounds
        self.asked = queue.context.bus.tasks.get(change.id).prompt  # what the commit's subject is made of
        self.last = record.read(source.flow, change.id)
        self.flow_id = self.last.flow_id if self.last.branch == queue.branch else None
        self.landed_file = record.landed_file(source.flow, change.id)
        trees = transaction.load(self.landed_file)
        self.trees: dict[str, str] = trees if isinstance(trees, dict) else {}  # by branch

    def note(self, commit: str | None = None, refusal: str | None = None) -> None:
        """Work that has landed on one branch stays landed, whatever another makes of it."""
        commit = commit or (self.last.commit if self.last.branch != self.queue.branch else None)
        note = Note(self.queue.branch, commit, None if commit else refusal, self.flow_id)
        record.write(self.source.flow, self.accepted.id, note)

    def land(self) -> Landed:
        queue, change = self.queue, self.accepted
        if commit := branches.commit_with_line(queue.root, queue.tip(), message.task_trailer(change.id)):
            had = self.trees.get(queue.branch) or [change.after, *self.trees.values()][-1]
            if had == change.after:
                return Landed(change.id, commit, already=True)
            change = replace(change, before=had)  # its gate has been continued, and has accepted more
            self.asked = change.messages[-1] if change.messages else self.asked
        self.change = self._as_last_left(change).with_checks(queue.checks).on_terms(queue.request.terms)
        for _ in range(MOST_MOVES):
            tip = queue.tip()
            try:
                return self._land_on(tip)
            except TrinityError:
                if queue.tip() == tip:
                    raise
        raise TrinityError(f"the branch moved {MOST_MOVES} times while it was being checked")

    def _as_last_left(self, change: Accepted) -> Accepted:
        """An earlier `land` may have been killed or refused after the author had mended it. That is not done twice."""
        with suppress(NotFoundError):
            if self.flow_id:
                store, joining = self._ended(self.flow_id)
                mended = joining.result if joining.was_mended else joining.change
                if mended and mended.turns != change.turns and os.path.isdir(store):
                    return replace(mended, store=store, plan=replace(mended.plan, commands=change.plan.commands))
        return change

    def _land_on(self, tip: str) -> Landed:
        queue, failed, rewritten = self.queue, None, False
        change = self.change
        while True:
            joining = self._join(change, tip, failed)
            if joining.commit is None:
                raise TrinityError(f"{joining.refusal}{self._hint()}")
            if joining.commit == tip:
                return Landed(change.id, tip, already=True)
            if joining.was_mended:
                self.change, rewritten = joining.joined, False
            change, tree = replace(joining.joined, store=queue.store.path), joining.joined.after
            try:
                hooked, text = self._through_hooks(change, tip)
            except HookError as error:
                failed = _hook_failure(error)
                continue  # to its author, or to its refusal
            if hooked == tree:
                break
            if rewritten:
                raise TrinityError("your pre-commit hook changes its files anew each time that it runs")
            change, failed, rewritten = replace(change, after=hooked, passed=False), None, True
        commit = committing.commit(queue.root, tree, tip, text)
        self._move(BranchMove(queue.branch, tip, commit, f"trinity land {change.id}"))
        return Landed(change.id, commit, left_out=change.left_out)

    def _hint(self) -> str:
        edits = self.source.gate.workspace.earlier_edits if self.source.gate else ()
        still = sorted(set(edits) & set(repository.uncommitted(self.queue.root))) if edits else ()
        return f"; it was accepted beside your uncommitted edits to {losses.named(still)}" if still else ""

    def _join(self, change: Accepted, tip: str, failed: CheckResult | None) -> Joining:
        """A flow is begun only if there is something to run. It goes on by itself, should this process be killed."""
        queue, ctx = self.queue, FlowContext.new(self.context, FlowKind.LANDING)
        with steps.preparing(ctx), ExitStack() as held:
            Store.create(ctx.path("store"), queue.root)
            step = Landing(Joining(change, queue.root, tip, self.fix_rounds, failed=failed)).advance(ctx)
            assert isinstance(step.state, Landing)
            if not step.state.joining.gate:
                files.delete(ctx.flow.folder)
                return step.state.joining
            gate = step.state.joining.gate
            preparation.note_worktree(ctx.flow, os.path.dirname(os.path.dirname(gate.workspace.root)), gate.primary_id)
            held.callback(os.close, liveness.hold_file(liveness.caller_lock_file(ctx.flow)))
            steps.begin(self.context, [NewFlow(ctx, step)])
            self.flow_id = ctx.flow.id
            self.note()
            steps.advance(self.context, ctx.flow.id, Trigger.STEP_ENDED)
        joining = self._ended(ctx.flow.id)[1]
        self.fix_rounds -= joining.gate.fixes if joining.gate else 0
        return joining

    def _ended(self, flow_id: str) -> tuple[str, Joining]:
        """Wait for a landing's flow. Returns its store and its state."""
        bus = self.context.bus
        self.queue.wait(self.context, [task.id for task in bus.tasks.of_flow(flow_id) if task.step.stands_for_flow])
        flow = bus.flows.get(flow_id)
        if not bus.owns(flow) or not isinstance(state := stored.state_of(flow), Landing):
            raise TrinityError(f"the row of landing {flow_id} was changed by someone else")
        joining = state.joining if state.joining.ended else replace(state.joining, refusal=flow.stopped or "it stopped")
        return os.path.join(flow.folder, "store"), joining

    def _through_hooks(self, change: Accepted, tip: str) -> tuple[str, bytes]:
        """The tree and the message as the user's hooks leave them. They run in a copy, with the dependencies."""
        queue, store = self.queue, self.queue.store
        paths = [new.path for _, new in store.differences(change.before, change.after)]
        text = message.of(self.context.bus, change, message.subject(self.asked, paths))
        if not any(map(queue.hooks.has, committing.BEFORE_COMMIT)):
            return change.after, text
        copy = os.path.realpath(os.path.join(queue.folder, "hooks", os.path.basename(queue.root)))
        scratch.prepare(store, change.after, queue.root, queue.root, copy)
        given = line(git(copy, "write-tree"))
        env = dependencies.environment(queue.root, copy, os.environ)
        text = queue.hooks.before_commit(copy, queue.branch, tip, text, env)
        if (left := line(git(copy, "write-tree"))) == given:
            return change.after, text
        store.copy_from(Store(os.path.join(copy, ".git")), (given, left))
        return store.amended(change.after, (new for _, new in store.differences(given, left))), text

    def _move(self, step: BranchMove) -> None:
        queue, change, present = self.queue, self.accepted, None
        if self.source.gate and (holder := sources.checkout_holding(self.context.bus, self.source.gate)):
            queue.store.copy_from(Store(change.store), (change.before, change.after))
            present = forward.Present(holder, change.before, change.after)
        steps.check_free(self.context.bus, branches.checkout_with(queue.root, queue.branch))
        trees = {**self.trees, queue.branch: change.after}
        if checkout := forward.move(queue.root, queue.store, step, present, self.landed_file, trees):
            with suppress(HookError):  # as for git, the commit stands
                queue.hooks.run("post-commit", checkout, {})


def _hook_failure(error: HookError) -> CheckResult:
    output = sensitive.masked_output(storable(printable(error.output))).strip()
    said = f": {one_line(output[-600:], 700)}" if output else ""
    return CheckResult(f"{error.hook} hook", False, f"{error}{said}\n{output}".rstrip())
