"""The step loop of flows, and the folders that it leaves to be deleted."""

import os
import shutil
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from trinity import folders
from trinity.errors import TrinityError
from trinity.flows.context import Context
from trinity.flows.durable import codec, engine, trash
from trinity.flows.durable.scene import Scene, Step
from trinity.flows.panel import request, seats
from trinity.model import FlowKind, Result

from repos import changed_project, reviewer


@codec.stored
@dataclass(frozen=True)
class Scripted:
    way: str
    items: tuple = ()

    def advance(self, scene):
        if self.way == "ends":
            trash.put(scene.flow, scene.flow.folder)
            return Step(self, result=Result.PASSED)
        return Step(replace(self, items=list(self.items)), ["a run"] if self.way == "runs" else [])

    def give_up(self, scene, cause):
        return Step(self, result=Result.INCONCLUSIVE)

    def publish(self, scene):
        SAVES.append(self)
        if len(SAVES) > 5:
            pytest.fail("it is committed over and over")


SAVES = []


@pytest.fixture
def context(user):
    SAVES.clear()
    with Context(None, None, None) as context:
        yield context


def advanced(context, state):
    flow = Scene.new(context, FlowKind.PANEL).flow._replace(state=codec.encode(state))
    with context.bus.transaction():
        context.bus.flows.add(flow)
    engine.advance(context.bus, flow.id, engine.Cue.STEP_ENDED)
    return context.bus.flows.get(flow.id)


def test_a_state_that_is_stored_the_same_is_not_committed(context):
    assert advanced(context, Scripted("waits", (1,))).result is Result.PENDING and not SAVES


def test_a_step_that_would_start_tasks_for_ever_stops_its_flow(context):
    flow = advanced(context, Scripted("runs"))
    assert flow.result is Result.INCONCLUSIVE and "does not name" in flow.stopped


def test_the_verdict_is_committed_before_anything_is_deleted(user, context, monkeypatch):
    results, remove = [], folders.delete

    def noting(folder):
        results.append((folder, user.sql("SELECT finished_at FROM flows")))
        remove(folder)

    monkeypatch.setattr(folders, "delete", noting)
    flow = advanced(context, Scripted("ends"))
    ((folder, rows),) = results
    assert rows == [(flow.finished_at,)] != [(None,)] and os.path.dirname(folder) == str(user.state / "trash")
    assert not os.path.exists(folder) and not os.path.exists(flow.folder)


def test_a_copy_that_does_not_fit_is_refused_and_leaves_nothing(user, monkeypatch):
    changed_project(user)
    user.agent("good", reviewer())
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    with Context(None, None, None) as context, pytest.raises(TrinityError, match="No space for the review's copy"):
        request.begin(context, [request.Request(seats.choose(context, (), None))])
    assert not list(user.state.glob("flows/*"))


def test_a_gate_whose_copy_fills_the_disk_ends_with_that_cause_and_frees_the_space(user):
    changed_project(user)
    real = os.readlink(user.bin / "git")
    (user.bin / "git").unlink()
    full = 'case "$*" in *checkout-index*) echo "No space left on device" >&2; exit 1;; esac'
    user.script("git", f'{full}; exec {real} "$@"', interpreter="/bin/sh")
    user.agent("author", "open('app.py', 'w').write('x = 3')")
    user.agent("good", reviewer())
    flow = user.json("orchestrate", "edit it", "--agent", "author", "--reviewers", "good", code=3)
    assert "No space left" in flow["acceptance_reason"] and not list(user.state.glob("flows/*/copies-*"))
