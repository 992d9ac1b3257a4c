"""Beginning a review that stands alone, and reading its outcome. zc, `review` and MCP all come through here."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from trinity import paths
from trinity.bus.store import Bus
from trinity.config import pass_threshold
from trinity.errors import TrinityError
from trinity.flows import launch, preparation, synthesize
from trinity.flows.context import Context
from trinity.flows.durable import engine
from trinity.flows.durable.engine import Opening
from trinity.flows.durable.scene import Scene, Step
from trinity.flows.launch import Run
from trinity.flows.panel import sitting
from trinity.flows.panel.directory import Heading
from trinity.flows.panel.excerpt import Excerpt, excerpt
from trinity.flows.panel.freeze import Selection, check_top, freeze
from trinity.flows.panel.seats import Lineup
from trinity.flows.panel.sitting import Brief, Sitting
from trinity.git import repository
from trinity.git.store import Store
from trinity.model import Flow, FlowKind, Task
from trinity.records import NamedTuple
from trinity.review.shapes import synthesis_json
from trinity.review.synthesis import Synthesis
from trinity.text import one_line


@dataclass(frozen=True)
class Request:
    lineup: Lineup
    focus: str = ""
    selection: Selection = field(default_factory=Selection)
    needs_diff: bool = True  # zc may also ask about the code as it stands
    cwd: str | None = None
    out_dir: str | None = None
    source: str = "user"
    timeout: float | None = None
    as_instances: bool = False  # each reviewer is one of zc's instances


class Standing(NamedTuple):
    directory: str
    synthesis: Synthesis | None  # None until the panel has ended
    error: str | None = None  # why its folder gives none


def begin(context: Context, requests: Sequence[Request], other_runs: Sequence[Run] = ()) -> list[Task]:
    """The reviewers' tasks, then the others. To wait for a reviewer is to wait for its panel's synthesis."""
    with ExitStack() as stack:
        return engine.begin(context, [stack.enter_context(_prepared(context, each)) for each in requests], other_runs)


@contextmanager
def _prepared(context: Context, request: Request) -> Iterator[Opening]:
    """A review that is ready to begin. If the block refuses it, nothing of it is left."""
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
    scene = Scene.new(context, FlowKind.PANEL)
    out_dir = _out_dir(context, request, root or cwd)
    with engine.preparing(scene):
        store = Store.create(scene.path("store"), root) if root else None
        frozen = freeze(root, store, request.selection, cwd, context.db) if root and store else None
        shown = excerpt(store, frozen, sitting.most_diff_bytes(scene)) if store and frozen else Excerpt("", (), (), ())
        if request.needs_diff and not shown.changed:
            withheld = "".join(f" Left out: {one_line(each.path)} ({each.reason})." for each in shown.left_out[:3])
            raise TrinityError(f"Nothing to review: the diff is empty.{withheld} Name commits with --base, or --pr.")
        template = Task("", request.source, "", "review", "", "", timeout=request.timeout, fronts=True)
        template = template._replace(project=context.project if request.as_instances else None)
        heading = Heading(
            root or cwd, request.selection, frozen, shown, request.lineup, pass_threshold(context.registry.config)
        )
        state, runs, _ = sitting.convene(scene, store, heading, Brief(request.focus, (), template, out_dir))
        try:
            preparation.note_review(scene.flow, state.directory)
            yield Opening(scene, Step(state, runs))
        except BaseException:
            if not engine.begun(scene):
                shutil.rmtree(state.directory, ignore_errors=True)
            raise


def _out_dir(context: Context, request: Request, root: str) -> str:
    if request.out_dir:
        return paths.absolute(request.out_dir)
    setting = context.registry.guarded_setting("review", "output_dir")
    if setting.given:
        return os.path.join(root, os.path.expanduser(setting.text()))
    folder = os.path.join(root, ".trinity", "reviews")
    if os.path.realpath(folder) != folder:
        raise TrinityError(f"{folder} leads through a symlink. Replace that, or name a folder with --out-dir.")
    return folder


def standings(bus: Bus, tasks: Sequence[Task]) -> list[Standing]:
    """Where each panel that one of `tasks` sits on has got to."""
    flows = map(bus.flows.get, dict.fromkeys(task.flow_id for task in tasks if task.flow_id))
    return [_standing(flow) for flow in flows if flow.kind is FlowKind.PANEL and bus.owns(flow)]


def _standing(flow: Flow) -> Standing:
    folder = ""
    try:
        state = engine.state_of(flow)
        assert isinstance(state, Sitting)
        folder = state.directory
        return Standing(folder, _synthesis(flow, folder))
    except TrinityError as error:  # which must not withhold the results that are shown beside it
        return Standing(folder, None, str(error).strip())


def _synthesis(flow: Flow, folder: str) -> Synthesis | None:
    if not os.path.isdir(folder):
        raise TrinityError(f"The review's folder {folder} has been removed. Run the review again.")
    found = synthesize.read(folder) if flow.finished_at else None
    if found and sitting.RESULTS[found.verdict] is not flow.result:
        raise TrinityError(
            f"{folder} no longer agrees with the panel's result, {flow.result.value}. {flow.stopped or ''}"
        )
    return found


def standing_json(found: Standing) -> dict[str, object]:
    if found.synthesis is None:
        return {"verdict": None, "review_dir": found.directory, **({"error": found.error} if found.error else {})}
    return dict(synthesis_json(found.synthesis, found.directory))
