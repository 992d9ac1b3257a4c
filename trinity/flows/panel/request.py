"""Beginning a review that stands alone, and reading its outcome. zc, `review` and MCP all come through here."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.changes import exclusion
from trinity.changes.freeze import Selection, check_top, freeze
from trinity.config import paths
from trinity.config.trinity_json import pass_threshold
from trinity.engine import launch
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows import steps, stored
from trinity.flows.context import FlowContext, Step
from trinity.flows.panel import directory, members, panel, reports
from trinity.flows.panel.directory import ReviewSubject
from trinity.flows.panel.excerpt import Excerpt, excerpt
from trinity.flows.panel.members import Reviewers
from trinity.flows.panel.panel import Panel, ReviewTask
from trinity.flows.steps import NewFlow
from trinity.git import repository
from trinity.git.store import Store
from trinity.model import Flow, FlowKind, FlowStep, Task, Terms
from trinity.review.report_json import synthesis_json
from trinity.review.synthesis import Synthesis
from trinity.text import one_line


@dataclass(frozen=True)
class ReviewRequest:
    reviewers: Reviewers
    focus: str = ""
    selection: Selection = field(default_factory=Selection)
    needs_diff: bool = True  # zc may also ask about the code as it stands
    cwd: str | None = None
    out_dir: str | None = None
    source: str = "user"
    terms: Terms = field(default_factory=Terms)
    as_instances: bool = False  # each reviewer is one of zc's instances
    announce: Callable[[str], None] | None = None  # it is given each note on the review, before that starts


class EmptyChangeError(TrinityError):
    """There is nothing to review, and nothing was withheld that would stop a pass."""


class PanelReport(NamedTuple):
    directory: str
    synthesis: Synthesis | None  # None until the panel has ended
    error: str | None = None  # why no synthesis can be read from the directory


def begin(context: Context, requests: Sequence[ReviewRequest], other_runs: Sequence[Run] = ()) -> list[Task]:
    """Start the reviews and `other_runs`, and return their tasks. A wait for a reviewer lasts until its panel ends."""
    with ExitStack() as stack:
        started = steps.begin(context, [stack.enter_context(_prepared(context, each)) for each in requests], other_runs)
    return [task for task in started if task.step.stands_for_flow or not task.step.flow_id]


@contextmanager
def _prepared(context: Context, request: ReviewRequest) -> Iterator[NewFlow]:
    """A review that is ready to begin. If the `with` block fails before it has begun, its files are removed."""
    launch.check_host()
    launch.caller()
    if request.focus:
        launch.check_prompt(request.focus)
    cwd = paths.allowed_cwd(request.cwd or context.project)
    root = repository.top(cwd)
    if root is None and request.needs_diff:
        raise TrinityError(
            f"Nothing to review: {cwd} is not in a git repository. Use `zc review` to ask about its files."
        )
    check_top(root)
    members.check_terms(context, request.reviewers, request.terms)
    ctx = FlowContext.new(context, FlowKind.PANEL)
    out_dir = _out_dir(context, request, root or cwd)
    with steps.preparing(ctx):
        store = Store.create(ctx.path("store"), root) if root else None
        frozen = freeze(root, store, request.selection, cwd, context.db) if root and store else None
        exclude = exclusion.from_top(root or cwd, cwd, request.selection.exclude)
        shown = excerpt(store, frozen, panel.most_diff_bytes(ctx), exclude) if store and frozen else Excerpt()
        if request.needs_diff and not shown.changed:
            withheld = "".join(f" Left out: {one_line(each.path)} ({each.reason})." for each in shown.left_out[:3])
            error = TrinityError if any(each.unread for each in shown.left_out) else EmptyChangeError
            raise error(f"Nothing to review: the diff is empty.{withheld} Name commits with --base, or --pr.")
        template = Task("", request.source, "", "review", "", "", terms=request.terms)
        turn = template.turn._replace(project=context.project if request.as_instances else None)
        template = template._replace(turn=turn, step=FlowStep(stands_for_flow=True))
        threshold = pass_threshold(context.registry.config)
        subject = ReviewSubject(root or cwd, request.selection, frozen, shown, request.reviewers, threshold)
        state, runs, _ = panel.start(ctx, store, subject, ReviewTask(request.focus, (), template, out_dir))
        try:
            if request.announce:
                for note in directory.notes(subject):
                    request.announce(f"{note}.")
            yield NewFlow(ctx, Step(state, runs))
        except BaseException:
            if not steps.begun(ctx):
                shutil.rmtree(state.directory, ignore_errors=True)
            raise


def _out_dir(context: Context, request: ReviewRequest, root: str) -> str:
    if request.out_dir:
        return paths.absolute(request.out_dir)
    setting = context.registry.guarded_setting("review", "output_dir")
    if setting.given:
        return os.path.join(root, os.path.expanduser(setting.text()))
    folder = os.path.join(root, ".trinity", "reviews")
    if os.path.realpath(folder) != folder:
        raise TrinityError(f"{folder} leads through a symlink. Replace that, or name a folder with --out-dir.")
    return folder


def panel_reports(bus: Bus, tasks: Sequence[Task]) -> list[PanelReport]:
    """The report of each panel that one of `tasks` belongs to."""
    flows = map(bus.flows.get, dict.fromkeys(task.step.flow_id for task in tasks if task.step.flow_id))
    return [_panel_report(flow) for flow in flows if flow.kind is FlowKind.PANEL and bus.owns(flow)]


def _panel_report(flow: Flow) -> PanelReport:
    folder = ""
    try:
        state = stored.state_of(flow)
        assert isinstance(state, Panel)
        folder = state.directory
        return PanelReport(folder, _synthesis(flow, folder))
    except TrinityError as error:  # it is not raised, so that other tasks' results are still shown
        return PanelReport(folder, None, str(error).strip())


def _synthesis(flow: Flow, folder: str) -> Synthesis | None:
    if not os.path.isdir(folder):
        raise TrinityError(f"The review's folder {folder} has been removed. Run the review again.")
    found = reports.read(folder) if flow.finished_at else None
    if found and panel.RESULTS[found.verdict] is not flow.result:
        raise TrinityError(
            f"{folder} no longer agrees with the panel's result, {flow.result.value}. {flow.stopped or ''}"
        )
    return found


def report_json(found: PanelReport) -> dict[str, object]:
    if found.synthesis is None:
        return {"verdict": None, "review_dir": found.directory, **({"error": found.error} if found.error else {})}
    return dict(synthesis_json(found.synthesis, found.directory))
