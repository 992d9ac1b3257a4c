"""The step loop of flows, and the folders that it leaves to be deleted."""

import os
import shutil
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from trinity import files
from trinity.app import App
from trinity.errors import TrinityError
from trinity.flows import steps, stored, trash
from trinity.flows.context import FlowContext, Step
from trinity.flows.panel import members, request
from trinity.model import FlowKind, FlowResult, Trigger

from repos import changed_project, reviewer


@dataclass(frozen=True)
class Scripted:
    way: str
    items: tuple = ()

    def advance(self, ctx):
        if self.way == "ends":
            trash.put(ctx.flow, ctx.flow.folder)
            return Step(self, result=FlowResult.PASSED)
        return Step(replace(self, items=list(self.items)), ["a run"] if self.way == "runs" else [])

    def give_up(self, ctx, cause):
        return Step(self, result=FlowResult.INCONCLUSIVE)

    def publish(self, ctx):
        SAVES.append(self)
        if len(SAVES) > 5:
            pytest.fail("it is committed over and over")


SAVES = []


@pytest.fixture
def context(user, monkeypatch):
    forms = stored.forms
    monkeypatch.setattr(stored, "forms", lambda kind: [*forms(kind), stored.Form("Scripted", Scripted, "way items")])
    SAVES.clear()
    with App(None, None, None) as context:
        yield context


def advanced(context, state):
    flow = FlowContext.new(context, FlowKind.PANEL).flow._replace(state=stored.encode(FlowKind.PANEL, state))
    with context.bus.transaction():
        context.bus.flows.add(flow)
    steps.advance(context, flow.id, Trigger.STEP_ENDED)
    return context.bus.flows.get(flow.id)


def test_a_state_that_is_stored_the_same_is_not_committed(context):
    assert advanced(context, Scripted("waits", (1,))).result is FlowResult.PENDING and not SAVES


def test_a_step_that_would_start_tasks_for_ever_stops_its_flow(context):
    flow = advanced(context, Scripted("runs"))
    assert flow.result is FlowResult.INCONCLUSIVE and "does not name" in flow.stopped


def test_the_verdict_is_committed_before_anything_is_deleted(user, context, monkeypatch):
    results, remove = [], files.delete

    def noting(folder):
        results.append((folder, user.sql("SELECT finished_at FROM flows")))
        remove(folder)

    monkeypatch.setattr(files, "delete", noting)
    flow = advanced(context, Scripted("ends"))
    ((folder, rows),) = results
    assert rows == [(flow.finished_at,)] != [(None,)] and os.path.dirname(folder) == str(user.state / "trash")
    assert not os.path.exists(folder) and not os.path.exists(flow.folder)


def test_a_copy_that_does_not_fit_is_refused_and_leaves_nothing(user, monkeypatch):
    changed_project(user)
    user.agent("good", reviewer())
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    with App(None, None, None) as context, pytest.raises(TrinityError, match="No space for the review's copy"):
        request.begin(context, [request.ReviewRequest(members.choose(context, (), None))])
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
