"""The stored form of a flow's state: JSON, with names that do not change when the classes' do.

An object names its form under "@". The outermost one also has a "version"; one without is version 1. To add a field,
give it a default and list it here. Any other change needs a new version, and a function in `_MIGRATIONS`.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from trinity.errors import NewerStateError, StateError
from trinity.flows.context import FlowState, Member
from trinity.model import Access, Flow, FlowKind

Json = dict[str, Any]


class Form(NamedTuple):
    name: str
    cls: type
    keys: str = ""  # each is `key`, or `key=attribute` where the two differ. An enum has none

    @property
    def attributes(self) -> dict[str, str]:
        return {each.partition("=")[0]: each.rpartition("=")[2] for each in self.keys.split()}


def _pipeline_forms() -> list[Form]:
    from trinity.flows.pipeline.file import PipelineStep
    from trinity.flows.pipeline.pipeline import Pipeline

    return [
        Form("Progress", Pipeline, "name text source cwd access timeout stages=steps members started"),
        Form("Stage", PipelineStep, "id agent task_type template needs"),
        Form("Access", Access),
    ]


def _panel_forms() -> list[Form]:
    from trinity.flows.panel.panel import Panel, PanelReviewer

    return [
        Form("Sitting", Panel, "directory seats=reviewers copies"),
        Form("Seat", PanelReviewer, "member task_id heard=answer_read second_id"),
    ]


def _gate_forms() -> list[Form]:
    from trinity.changes.freeze import FrozenChange, LeftOut
    from trinity.checks.rule import Judgement
    from trinity.flows.gate.candidates import Candidates
    from trinity.flows.gate.gate import Gate
    from trinity.flows.gate.rounds import Check, CheckResult, GatePlan, Round
    from trinity.flows.gate.states import Checks, Review, Work
    from trinity.flows.gate.workspace import Unaccepted, Workspace
    from trinity.flows.panel.members import Reviewers, Skipped

    return [
        *_panel_forms(),
        Form("Contest", Candidates, "gates"),
        Form("Gate", Gate, "plan site=workspace rounds setup_id ended accepted_at decision"),
        Form(
            "Plan",
            GatePlan,
            "author lineup=reviewers review_route commands setup needs_edit fix_rounds threshold most_diff_bytes"
            " check_seconds has_verifier reviews_answer no_reviewer answer_type require_test junit",
        ),
        Form(
            "Site",
            Workspace,
            "root cwd base checkout before earlier_edits withheld ignored litter=check_files known_source excluded"
            " configs unaccepted left_behind opened_ns",
        ),
        Form(
            "Round",
            Round,
            "task_id review work checks note frozen lines_changed patch_file undone losses sitting=panel score"
            " open_findings checked check_id awaits_verifier question head excluded configs not_shown"
            " commands comparing asked tests cleared",
        ),
        Form("Unaccepted", Unaccepted, "task_id paths tree"),
        Form("Command", Check, "text folder part added"),
        Form(
            "Judgement",
            Judgement,
            "new unfinished unclear old known flaky bent changed dropped fixed unmeasured",
        ),
        Form("Finding", CheckResult, "name ok detail exit_code task_id tree broken"),
        Form("Frozen", FrozenChange, "before after left_out path head_oid pr_url notes"),
        Form("LeftOut", LeftOut, "path reason unread"),
        Form("Lineup", Reviewers, "members skipped source preset"),
        Form("Skipped", Skipped, "provider reason"),
        Form("Work", Work),
        Form("Review", Review),
        Form("Checks", Checks),
    ]


@cache
def forms(kind: FlowKind) -> list[Form]:
    """Each kind imports only its own classes, since every step starts a process, which loads this module."""
    own = {FlowKind.PIPELINE: _pipeline_forms, FlowKind.PANEL: _panel_forms, FlowKind.GATE: _gate_forms}[kind]()
    return [Form("Member", Member, "name required fingerprint"), *own]


def _without_definitions(state: Json) -> Json:
    """Version 1 kept a digest of the files that define the checks. Those files are now run as they were."""
    for gate in state.get("gates", ()):
        gate.pop("definitions", None)
    return state


# The first takes a state from version 1 to version 2, and so on.
_MIGRATIONS: tuple[Callable[[Json], Json], ...] = (_without_definitions,)
VERSION = len(_MIGRATIONS) + 1


def encode(kind: FlowKind, state: FlowState) -> str:
    plain = _plain(state, {form.cls: form for form in forms(kind)})
    return json.dumps({**plain, "version": VERSION})


def state_of(flow: Flow) -> FlowState:
    try:
        plain = json.loads(flow.state)
        version = plain.pop("version", 1)
    except (ValueError, AttributeError, TypeError):
        raise StateError(f"The stored state of {flow.kind.value} {flow.id} is damaged.") from None
    try:
        if version <= VERSION:
            for migrate in _MIGRATIONS[version - 1 :]:
                plain = migrate(plain)
            state: FlowState = _built(plain, {form.name: form for form in forms(flow.kind)})
            return state
    except (KeyError, TypeError, ValueError):
        pass  # it has a form, a key or a value that this build does not know
    raise NewerStateError(f"A newer Trinity began {flow.kind.value} {flow.id}. Use that one.")


def _plain(value: Any, by_class: Mapping[type, Form]) -> Any:
    form = by_class.get(type(value))
    if form is None:
        return [_plain(each, by_class) for each in value] if isinstance(value, tuple) else value
    if isinstance(value, Enum):
        return {"@": form.name, "value": value.value}
    return {"@": form.name, **{key: _plain(getattr(value, name), by_class) for key, name in form.attributes.items()}}


def _built(value: Any, by_name: Mapping[str, Form]) -> Any:
    if not isinstance(value, dict):
        return tuple(_built(each, by_name) for each in value) if isinstance(value, list) else value
    form = by_name[value.pop("@")]
    attributes = form.attributes or {"value": "value"}
    return form.cls(**{attributes[key]: _built(each, by_name) for key, each in value.items()})
