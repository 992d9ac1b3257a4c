"""A panel at work: its reviewers' tasks, from their start to the synthesis."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from trinity import folders, limits
from trinity.agents import invocation
from trinity.errors import TrinityError
from trinity.flows import synthesize
from trinity.flows.durable import trash
from trinity.flows.durable.codec import stored
from trinity.flows.durable.scene import Member, Scene, Step
from trinity.flows.launch import Run
from trinity.flows.panel import copies, directory, receipt
from trinity.flows.panel.directory import Answer, Heading
from trinity.git.store import Store
from trinity.model import Access, Result, Status, Task, identity, new_id
from trinity.records import NamedTuple
from trinity.review import prompt, verdict
from trinity.review.addendum import ADDENDUM
from trinity.review.synthesis import PanelVerdict, Synthesis
from trinity.text import one_line, storable

RESULTS = {
    PanelVerdict.ALL_PASS: Result.PASSED,
    PanelVerdict.NEEDS_FIXES: Result.FAILED,
    PanelVerdict.INCONCLUSIVE: Result.INCONCLUSIVE,
}


@stored
@dataclass(frozen=True)
class Seat:
    member: Member
    task_id: str
    heard: bool = False  # its answer has been looked at, and needs no second turn or has been given one
    second_id: str | None = None


@stored
@dataclass(frozen=True)
class Sitting:
    directory: str
    seats: tuple[Seat, ...]
    copies: str | None  # the folder that holds the frozen copies

    def advance(self, scene: Scene) -> Step:
        sitting, runs, found = self.listen(scene)
        if found:
            trash.put(scene.flow, scene.flow.folder)
        return Step(sitting, runs, RESULTS[found.verdict] if found else Result.PENDING)

    def give_up(self, scene: Scene, cause: str) -> Step:
        self.adjourn(scene, cause)
        trash.put(scene.flow, scene.flow.folder)
        return Step(self, result=Result.INCONCLUSIVE)

    def publish(self, scene: Scene) -> None:
        pass

    def listen(self, scene: Scene) -> Hearing:
        """Ask again those whose block is unreadable; once all have ended, write the synthesis."""
        seats, runs = [], []
        for seat in self.seats:
            if not seat.heard and scene.ended(seat.task_id):
                again = _ask_again(scene, seat)
                runs += [again] if again else []
                seat = replace(seat, heard=True, second_id=again.task.id if again else None)
            seats.append(seat)
        sitting = replace(self, seats=tuple(seats))
        if runs or not all(seat.heard and scene.ended(seat.second_id or seat.task_id) for seat in seats):
            return Hearing(sitting, runs, None)
        return Hearing(sitting, (), sitting._conclude(scene))

    def adjourn(self, scene: Scene, cause: str) -> None:
        with suppress(TrinityError, OSError):  # the directory itself may be what went wrong
            self._conclude(scene, cause)

    def _conclude(self, scene: Scene, stopped: str | None = None) -> Synthesis:
        directory.close(self.directory, [_answer(scene, seat) for seat in self.seats], stopped)
        # Reports quote what reviewers cite, so never from the user's own folder, where a secret may lie.
        source = os.path.join(self.copies or "", "shared")
        found = synthesize.rebuild(self.directory, source if self.copies and os.path.isdir(source) else None)
        if self.copies:
            trash.put(scene.flow, self.copies)
        return found


class Hearing(NamedTuple):
    sitting: Sitting
    runs: Sequence[Run]
    synthesis: Synthesis | None


class Brief(NamedTuple):
    focus: str
    background: Sequence[str]  # further sections of the prompt
    template: Task  # what every reviewer's task has in common
    out_dir: str


def convene(scene: Scene, store: Store | None, heading: Heading, brief: Brief) -> Hearing:
    """Make the copies and the review's directory, and the runs that are to read them."""
    folder = scene.path(f"copies-{new_id()}") if store and heading.shown.trees else None
    try:
        return _convene(scene, store, heading, brief, folder)
    except BaseException:
        if folder:  # at once: it may have filled the disk on which the cause is to be recorded
            folders.delete(folder)
        raise


def _convene(scene: Scene, store: Store | None, heading: Heading, brief: Brief, folder: str | None) -> Hearing:
    shown, members = heading.shown, heading.lineup.members
    cwds = [heading.root] * len(members)
    not_shown = [f"{one_line(each.path)}: {each.reason}" for each in shown.left_out]
    as_before = []
    if store and shown.trees and folder:
        shared = os.path.join(folder, "shared")
        cwds = [shared if _only_reads(scene, each) else os.path.join(folder, str(n)) for n, each in enumerate(members)]
        altered = copies.make(store, shown.trees, list(dict.fromkeys([shared, *cwds])))
        as_before = [one_line(each.path) for each in altered if each.path in shown.changed]
        heading = heading._replace(shown=shown._replace(left_out=(*shown.left_out, *altered)))
    text = storable(prompt.build(brief.focus, brief.background, shown.diff, not_shown, as_before)) + ADDENDUM
    text += receipt.request(text)
    most = scene.context.registry.config.setting("review", "max_parallel_providers")[0]
    cap = int(most.number("a whole number above 0", 1, 1000)) if most.given else None
    runs = []
    for member, cwd in zip(members, cwds):
        source = brief.template.source_agent
        task = brief.template._replace(
            id=new_id(),
            source_agent="trinity" if identity(source) == identity(member.name) else source,
            prompt=text,
            cwd=cwd,
            instance=member.name if brief.template.project else None,
            access=Access.READ,
        )
        runs.append(scene.run(task, member)._replace(cap=cap))
    seats = tuple(Seat(member, run.task.id) for member, run in zip(members, runs))
    return Hearing(Sitting(directory.create(brief.out_dir, heading, text), seats, folder), runs, None)


def _only_reads(scene: Scene, member: Member) -> bool:
    """A program that cannot be held to reading must not change what the others read."""
    provider = scene.provider(member)
    return not scene.flow.for_workers and bool(provider.cli or provider.obstacle)


def most_diff_bytes(scene: Scene) -> int:
    setting = scene.context.registry.config.setting("review", "max_diff_bytes")[0]
    most = limits.INPUT_BYTES // 2
    return int(setting.number(f"a number from 1000 to {most}", 1000, most)) if setting.given else limits.DIFF_BYTES


def _ask_again(scene: Scene, seat: Seat) -> Run | None:
    task = scene.task(seat.task_id)
    if task.status is not Status.COMPLETED or not task.session_id or not (scene.may_start or scene.flow.for_workers):
        return None
    try:
        verdict.parse(task.result or "", task.prompt)
    except verdict.UnreadableError as error:
        if scene.flow.for_workers or invocation.can_resume(scene.provider(seat.member)):
            text = prompt.ASK_AGAIN.format(why=error) + ADDENDUM
            kept = ("fronts", "depth", "parent_task_id", "instance", "project", "session_id", "access", "timeout")
            again = Task(new_id(), task.source_agent, task.target_agent, task.task_type, text, task.cwd)
            return scene.run(again._replace(**{name: getattr(task, name) for name in kept}), seat.member)
    return None


def _answer(scene: Scene, seat: Seat) -> Answer:
    first = scene.task(seat.task_id)
    second = scene.task(seat.second_id) if seat.second_id else None
    # In any other conversation, the block would come from a model that has not read the change.
    counts = second and second.status is Status.COMPLETED and second.session_id == first.session_id
    return Answer(seat.member.required, [first, second] if second and counts else [first])
